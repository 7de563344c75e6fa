from uuid import uuid4

from django.db import models

from webapp.jobs.models import Job
from webapp.projects.models import Project


def model_path(model: "Model", filename: str) -> str:
    return f"projects/{model.project_id}/models/{uuid4().hex}.zip"


class Model(models.Model):
    """One training run's committee, whether or not it was promoted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="models")
    job = models.OneToOneField(Job, models.PROTECT)
    number = models.PositiveIntegerField()
    file = models.FileField(upload_to=model_path)
    profile = models.CharField(max_length=20)
    created = models.DateTimeField(auto_now_add=True)
    is_current = models.BooleanField(default=False)

    trained_on = models.JSONField(help_text="The ids of the documents.")
    training_eojeols = models.PositiveIntegerField()
    # annotator.evaluation.Scores on the comparison pool, and its predecessor's accuracy there.
    scores = models.JSONField()
    previous_accuracy = models.FloatField()
    scored_on_model_labels = models.BooleanField()
    promoted = models.BooleanField()
    verdict = models.TextField()

    class Meta:
        ordering = ("-number",)
        constraints = (
            models.UniqueConstraint(fields=["project", "number"], name="one_model_number"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(is_current=True), name="one_current_model"
            ),
        )

    def __str__(self) -> str:
        return f"model {self.number}"


def current_model(project: Project) -> Model | None:
    return project.models.filter(is_current=True).defer("scores", "trained_on").first()
