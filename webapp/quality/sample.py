"""What other rules would do to the queue, read off a sample so that size costs no time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.rules import STANDING, Rules
from annotator.trials import sent_to_review
from webapp.corpus.lines import lines_of
from webapp.corpus.models import Eojeol, Pool, State
from webapp.corpus.tallies import totals
from webapp.projects.models import Project

_EOJEOLS = 6_000
# The pools take the two ends of the lottery, so the sample takes the middle.
_FIRST_DRAW, _LARGEST_SHARE = 0.5, 0.4
_EXAMPLES = 4


class QueueSample:
    def __init__(self, project: Project) -> None:
        self._project, self.counts = project, totals(project.documents.to_annotate())
        sentences = project.sentences.to_annotate()
        share = _EOJEOLS / max(self.counts.eojeols, 1)
        self.is_whole, self._weight = share > _LARGEST_SHARE, 1.0
        if not self.is_whole:
            pooled = sentences.filter(pool__in=[Pool.COMPARISON, Pool.CALIBRATION]).count()
            self._weight = (1 - pooled / self.counts.sentences) / share
            sentences = sentences.filter(draw__range=(_FIRST_DRAW, _FIRST_DRAW + share))
        movable = Eojeol.objects.filter(
            sentence__in=sentences, decision=None, confidence__isnull=False
        ).values_list("id", "state", "reasons", "agreed", "gap", "confidence")
        rows = np.array(list(movable), dtype=float).reshape(-1, 6)
        rows = rows[(rows[:, 2].astype(int) & STANDING) == 0]
        self._ids, self._queued = rows[:, 0].astype(int), rows[:, 1] == State.QUEUED
        self._evidence = rows[:, 3:].T

    def queued(self, rules: Rules) -> int:
        change = int(sent_to_review(rules, *self._evidence).sum()) - int(self._queued.sum())
        queued = self.counts.queued + round(change * self._weight)
        return min(max(queued, 0), self.counts.queued + self.counts.accepted)

    def changing_sides(self, rules: Rules) -> dict[str, list[dict[str, Any]]]:
        after = sent_to_review(rules, *self._evidence)
        return {
            "newly_queued": self._examples(after & ~self._queued),
            "newly_accepted": self._examples(self._queued & ~after),
        }

    def _examples(self, chosen: NDArray[np.bool_]) -> list[dict[str, Any]]:
        ids = self._ids[chosen]
        spread = ids[:: max(len(ids) // _EXAMPLES, 1)][:_EXAMPLES].tolist()
        return lines_of(Eojeol.objects.shown(self._project).filter(id__in=spread))
