"""Counts by state, kept on sentences and documents so that no page has to count eojeols."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from operator import add, sub
from typing import Any

from django.db.models import Count, QuerySet, Sum

from annotator.progress import batches
from webapp import bulk
from webapp.corpus.models import ANNOTATED_KINDS, TALLY_FIELDS, Document, Eojeol, Sentence, State
from webapp.prepared import prepared
from webapp.projects.models import Project

_DOCUMENT_FIELDS = ("finished_count", *TALLY_FIELDS)


@prepared
def _counted(sentences: Any) -> QuerySet[Eojeol, Any]:
    return (
        Eojeol.objects.filter(sentence__in=sentences)
        .values_list("sentence", "state")
        .annotate(Count("id"))
    )


@prepared
def _stored(sentences: Any) -> QuerySet[Sentence, Any]:
    return Sentence.objects.filter(id__in=sentences).values_list("id", "document", *TALLY_FIELDS)


def recount(sentence_ids: Collection[int]) -> None:
    """Call with the project locked, after changing the state of any eojeol in these sentences."""
    changed = []
    shifts: dict[int, list[int]] = defaultdict(lambda: [0] * len(_DOCUMENT_FIELDS))
    for ids in batches(sentence_ids, 512):
        counts = {id: [0] * len(State) for id in ids}
        for id, state, count in _counted(ids):
            counts[id][state] = count
        for id, document, *before in _stored(ids):
            if (after := counts[id]) != before:
                changed.append((*after, id))
                shift = _is_finished(after) - _is_finished(before), *map(sub, after, before)
                shifts[document] = list(map(add, shifts[document], shift))
    bulk.update(Sentence, TALLY_FIELDS, changed)
    bulk.increase(Document, _DOCUMENT_FIELDS, [(*shift, id) for id, shift in shifts.items()])


def _is_finished(counts: list[int]) -> bool:
    return not counts[State.WAITING] and not counts[State.QUEUED]


@dataclass(frozen=True)
class Totals:
    sentences: int
    finished_sentences: int
    waiting: int
    queued: int
    accepted: int
    decided: int

    @property
    def eojeols(self) -> int:
        return self.waiting + self.queued + self.accepted + self.decided


@prepared
def _sums(project: Any, kinds: Any) -> QuerySet[Document, Any]:
    documents = Document.objects.visible().filter(project=project, kind__in=kinds).order_by()
    return documents.values_list("project").annotate(
        *[Sum(field) for field in ("sentence_count", *_DOCUMENT_FIELDS)]
    )


def totals(project: Project, kinds: Collection[str] = ANNOTATED_KINDS) -> Totals:
    """Of its visible documents: by default, those to annotate."""
    for _, *sums in _sums(project, list(map(str, kinds))):
        return Totals(*sums)
    return Totals(0, 0, 0, 0, 0, 0)


def totals_with_gold(project: Project) -> Totals:
    return totals(project, Document.Kind.values)
