from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from webapp.corpus.models.states import Tally
from webapp.projects.models import Membership, Project


def upload_path(document: "Document", filename: str) -> str:
    return f"projects/{document.project_id}/uploads/{uuid4().hex}"


class DocumentQuerySet(models.QuerySet["Document"]):
    def visible(self) -> "DocumentQuerySet":
        return self.filter(ready=True, hidden=False)

    def to_annotate(self) -> "DocumentQuerySet":
        return self.visible().filter(kind__in=ANNOTATED_KINDS)


class Document(Tally):
    class Kind(models.TextChoices):
        RAW = "raw", _("Raw text")
        GOLD = "gold", _("Gold")
        PROPOSALS = "proposals", _("Proposals to check")

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    kind = models.CharField(max_length=20, choices=Kind)
    file = models.FileField(upload_to=upload_path)
    checksum = models.CharField(max_length=64)
    sentence_per_line = models.BooleanField(default=False)
    # Gold that a model made. It trains models, but no score on it means anything.
    model_labelled = models.BooleanField(default=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    created = models.DateTimeField(auto_now_add=True)

    # False until the import is whole. Nothing counts, shows or serves its sentences before that.
    ready = models.BooleanField(default=False)
    # Only this member is served its sentences. Null leaves them in the shared pool.
    assignee = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="documents")
    source = models.CharField(_("Source"), max_length=500, blank=True)
    licence = models.CharField(_("Licence"), max_length=500, blank=True)
    hidden = models.BooleanField(default=False)
    format = models.CharField(max_length=20, blank=True)
    sentence_count = models.PositiveIntegerField(default=0)
    finished_count = models.PositiveIntegerField(default=0)
    # Sentences that could not be read, and the line and cause of the first of them.
    problem_count = models.PositiveIntegerField(default=0)
    problems = models.JSONField(default=list)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name


ANNOTATED_KINDS = (Document.Kind.RAW, Document.Kind.PROPOSALS)
