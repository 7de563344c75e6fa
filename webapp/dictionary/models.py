from django.db import models

from webapp.projects.models import Project

LONGEST_FORM = 100


class Term(models.Model):
    """A name or term that is always one morpheme."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="terms", db_index=False)
    form = models.CharField(max_length=LONGEST_FORM)
    tag = models.CharField(max_length=16)

    class Meta:
        ordering = ("form",)
        constraints = (models.UniqueConstraint(fields=["project", "form"], name="one_term"),)

    def __str__(self) -> str:
        return f"{self.form}/{self.tag}"
