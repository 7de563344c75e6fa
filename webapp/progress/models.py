from django.db import models

from webapp.projects.models import Project


class Remaining(models.Model):
    """The eojeols to review at the end of a day, or so far today."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="remaining", db_index=False)
    day = models.DateField()
    queued = models.PositiveBigIntegerField()

    class Meta:
        ordering = ("day",)
        constraints = (models.UniqueConstraint(fields=["project", "day"], name="one_a_day"),)

    def __str__(self) -> str:
        return f"{self.queued} on {self.day}"
