"""The sentences and eojeols that a person may work on: imported text to annotate, and copies."""

from collections.abc import Callable
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from webapp.accounts.models import User
from webapp.checks.concealing import is_kept_from
from webapp.corpus.models import ANNOTATED_KINDS, Eojeol, Proposal, Sentence
from webapp.errors import MissingError
from webapp.prepared import prepared
from webapp.projects.models import Project


def find_sentence(project: Project, user: User, id: int) -> Sentence:
    sentence = project.sentences.reviewable().filter(id=id, proposal__isnull=False).first()
    if sentence is None:
        raise MissingError(_("This project has no such sentence to review."))
    _refuse_if_kept(sentence, user)
    return sentence


@prepared
def _eojeols(ids: Any) -> QuerySet[Eojeol]:
    return (
        Eojeol.objects.filter(id__in=ids)
        .select_related("decision", "analysis")
        .defer("decision__shown")
    )


@prepared
def _writable(project: Any, ids: Any) -> QuerySet[Sentence]:
    sentences = Sentence.objects.filter(
        Q(document__kind__in=ANNOTATED_KINDS) | Q(document=None),
        Exists(Proposal.objects.filter(sentence=OuterRef("id"))),
        id__in=ids,
        project=project,
    )
    return sentences.select_related("document").defer("document__preview", "document__metadata")


def eojeol_finder(project: Project, user: User, ids: list[int]) -> Callable[[int], Eojeol]:
    """To write to. Those removed or concealed too, so that work done just before is kept."""
    eojeols = {eojeol.id: eojeol for eojeol in _eojeols(ids)}
    wanted = {eojeol.sentence_id for eojeol in eojeols.values()} - {None}
    sentences = {sentence.id: sentence for sentence in _writable(project, wanted)}

    def find(id: int) -> Eojeol:
        if (eojeol := eojeols.get(id)) is None or eojeol.sentence_id not in sentences:
            raise MissingError(_("This project has no such eojeol, or its text has been changed."))
        eojeol.sentence = sentences[eojeol.sentence_id]
        if eojeol.placed_in.is_copy:
            _refuse_if_kept(eojeol.placed_in, user)
        return eojeol

    return find


def find_eojeol(project: Project, user: User, id: int) -> Eojeol:
    return eojeol_finder(project, user, [id])(id)


def find_eojeol_to_read(project: Project, user: User, id: int) -> Eojeol:
    eojeol = find_eojeol(project, user, id)
    if eojeol.placed_in.concealed:
        _refuse_if_kept(eojeol.placed_in, user)
    return eojeol


def _refuse_if_kept(sentence: Sentence, user: User) -> None:
    if is_kept_from(sentence, user):
        raise MissingError(_("This sentence is in a blind check, so you cannot open it now."))
