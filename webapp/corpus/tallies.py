"""Counts by state, kept on sentences and documents so that no page has to count eojeols."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, F, Sum

from webapp import bulk
from webapp.corpus.models import TALLY_FIELDS, Document, DocumentQuerySet, Eojeol, Sentence, State


def recount(sentence_ids: Collection[int]) -> None:
    """Call with the project locked, after changing the state of any eojeol in these sentences."""
    counts = {sentence_id: [0] * len(State) for sentence_id in sentence_ids}
    eojeols = Eojeol.objects.filter(sentence_id__in=sentence_ids)
    for sentence_id, state, count in eojeols.values_list("sentence", "state").annotate(Count("id")):
        counts[sentence_id][state] = count
    changed = []
    shifts: dict[int, Counter[str]] = defaultdict(Counter)
    stored = Sentence.objects.filter(id__in=sentence_ids)
    for sentence_id, document_id, *before in stored.values_list("id", "document", *TALLY_FIELDS):
        if (after := counts[sentence_id]) != before:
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
