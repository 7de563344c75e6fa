"""The sentences and eojeols that review may touch: those of raw text that is fully imported."""

from django.utils.translation import gettext as _

from webapp.corpus.models import ANNOTATED_KINDS, Eojeol, Sentence
from webapp.errors import MissingError
from webapp.projects.models import Project


def find_sentence(project: Project, id: int) -> Sentence:
    if sentence := project.sentences.to_annotate().filter(id=id, proposal__isnull=False).first():
        return sentence
    raise MissingError(_("This project has no such sentence to review."))


def find_eojeol(project: Project, id: int) -> Eojeol:
    """In a removed document too, so that work done just before its removal is kept."""
    eojeols = Eojeol.objects.select_related("sentence__document", "decision__user", "analysis")
    eojeol = eojeols.filter(
        id=id,
        sentence__project=project,
        sentence__document__kind__in=ANNOTATED_KINDS,
        sentence__proposal__isnull=False,
    ).first()
    if eojeol is None:
        raise MissingError(_("This project has no such eojeol, or its text has been changed."))
    return eojeol
