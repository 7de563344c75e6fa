"""Counts by state, kept on sentences and documents so that no page has to count eojeols."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum

from webapp import bulk
from webapp.corpus.models import TALLY_FIELDS, Document, DocumentQuerySet, Eojeol, Sentence, State


def recount(sentence_ids: Collection[int]) -> None:
    """Call with the project locked, after changing the state of any eojeol in these sentences."""
    ids = bulk.id_list(sentence_ids)
    by_state = {state.name: Count("id", filter=Q(state=state)) for state in State}
    eojeols = Eojeol.objects.filter(sentence__in=ids).values_list("sentence").annotate(**by_state)
    counts = {sentence_id: list(own) for sentence_id, *own in eojeols}
    changed = []
    shifts: dict[int, Counter[str]] = defaultdict(Counter)
    stored = Sentence.objects.filter(id__in=ids)
    for sentence_id, document_id, *before in stored.values_list("id", "document", *TALLY_FIELDS):
        if (after := counts.get(sentence_id, [0] * len(State))) != before:
            changed.append((*after, sentence_id))
            shift = shifts[document_id]
            for field, old, new in zip(TALLY_FIELDS, before, after, strict=True):
                shift[field] += new - old
            shift["finished_count"] += _is_finished(after) - _is_finished(before)
    bulk.update(Sentence, TALLY_FIELDS, changed)
    for document_id, shift in shifts.items():
        changes = {field: F(field) + amount for field, amount in shift.items()}
        Document.objects.filter(id=document_id).update(**changes)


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


def totals(documents: DocumentQuerySet) -> Totals:
    fields = ("sentence_count", "finished_count", *TALLY_FIELDS)
    sums = documents.aggregate(**{f"all_{field}": Sum(field, default=0) for field in fields})
    return Totals(*sums.values())
