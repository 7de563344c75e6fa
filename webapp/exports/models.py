from uuid import uuid4

from django.db import models

from webapp.jobs.models import Job
from webapp.projects.models import Project

_EXTENSIONS = {"sejong": "txt", "two-column": "tsv", "jsonl": "jsonl"}


def export_path(export: "Export", filename: str) -> str:
    return f"projects/{export.project_id}/exports/{uuid4().hex}"


class Export(models.Model):
    """A finished file. The row appears only once the file is whole."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exports")
    job = models.OneToOneField(Job, models.PROTECT)
    format = models.CharField(max_length=20)
    file = models.FileField(upload_to=export_path)
    created = models.DateTimeField(auto_now_add=True)
    sentences = models.PositiveIntegerField(default=0)
    eojeols = models.PositiveIntegerField(default=0)
    auto_accepted = models.PositiveIntegerField(default=0)
    # Unfinished sentences that the file does not hold.
    left_out = models.PositiveIntegerField(default=0)
    summary = models.TextField()

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.filename

    @property
    def stem(self) -> str:
        """Sejong's readers expect an eight-character name, equal to the prefix of every id."""
        return f"BTGY{self.job_id % 10_000:04d}"

    @property
    def filename(self) -> str:
        return f"{self.stem}.{_EXTENSIONS[self.format]}"
