"""The sentences and eojeols that a person may work on: imported text to annotate, and copies."""

from django.db.models import Q
from django.utils.translation import gettext as _

from webapp.accounts.models import User
from webapp.checks.concealing import is_kept_from
from webapp.corpus.models import ANNOTATED_KINDS, Eojeol, Sentence
from webapp.errors import MissingError
from webapp.projects.models import Project


def find_sentence(project: Project, user: User, id: int) -> Sentence:
    sentence = project.sentences.reviewable().filter(id=id, proposal__isnull=False).first()
    if sentence is None:
        raise MissingError(_("This project has no such sentence to review."))
    _refuse_if_kept(sentence, user)
    return sentence


def find_eojeol(project: Project, user: User, id: int) -> Eojeol:
    """To write to. One that is removed or concealed too, so that work done just before is kept."""
    eojeols = Eojeol.objects.select_related("sentence__document", "decision__user", "analysis")
    eojeol = eojeols.filter(
        Q(sentence__document__kind__in=ANNOTATED_KINDS) | Q(sentence__document=None),
        id=id,
        sentence__project=project,
        sentence__proposal__isnull=False,
    ).first()
    if eojeol is None:
        raise MissingError(_("This project has no such eojeol, or its text has been changed."))
    if eojeol.placed_in.is_copy:
        _refuse_if_kept(eojeol.placed_in, user)
    return eojeol


def find_eojeol_to_read(project: Project, user: User, id: int) -> Eojeol:
    eojeol = find_eojeol(project, user, id)
    if eojeol.placed_in.concealed:
        _refuse_if_kept(eojeol.placed_in, user)
    return eojeol


def _refuse_if_kept(sentence: Sentence, user: User) -> None:
    if is_kept_from(sentence, user):
        raise MissingError(_("This sentence is in a blind check, so you cannot open it now."))
