"""The tagger of Lee et al. 2010: a trigram HMM over morphemes that considers surface forms.

A plain HMM scores the morphemes and forgets which eojeol they spell. This one multiplies in
P(eojeol | analysis), which by Bayes' rule is the analyzer's P(analysis | eojeol) over the HMM's own
probability of the analysis out of context. The emissions then cancel, and so do all transitions but
the two that look back across the space.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from annotator.corpus import Analysis
from annotator.members.analyzer.member import Analyzer
from annotator.members.analyzer.statistics import Distribution
from annotator.members.chain import UNSEEN, Chain, Grams

_SPACE = " "

TwoTags = tuple[str, str]


class Hmm(Chain):
    start = ("", "")

    def __init__(self, analyzer: Analyzer, grams: Grams) -> None:
        super().__init__(analyzer, grams)
        self._first, self._second = Distribution(), Distribution()
        for (far, near, first, second), count in grams.items():
            for context in ((), (near,), (far, near)):
                self._first.add(context, first, count)
            for context in ((first,), (near, first)):
                self._second.add(context, second, count)
        self._gain = lru_cache(maxsize=2**17)(self._gain_from_context)

    @classmethod
    def _grams_of(cls, gold: Sequence[Analysis | None]) -> Iterator[tuple[str, ...]]:
        state: TwoTags | None = cls.start
        for analysis in gold:
            if state and analysis:
                yield *state, *_first_two(analysis)
            state = _last_two(state or cls.start, analysis) if analysis else None

    def _step(self, state: TwoTags, analysis: Analysis) -> tuple[float, TwoTags]:
        return self._gain(*state, *_first_two(analysis)), _last_two(state, analysis)

    def _gain_from_context(self, far: str, near: str, first: str, second: str) -> float:
        first_alone = self._first.probability((), first, UNSEEN)
        bigram = self._first.probability((near,), first, first_alone)
        first_here = self._first.probability((far, near), first, bigram)
        second_alone = self._second.probability((first,), second, UNSEEN)
        second_here = self._second.probability((near, first), second, second_alone)
        return first_here * second_here / (first_alone * second_alone)


def _first_two(analysis: Analysis) -> TwoTags:
    return analysis[0][1], analysis[1][1] if len(analysis) > 1 else _SPACE


def _last_two(state: TwoTags, analysis: Analysis) -> TwoTags:
    return analysis[-2][1] if len(analysis) > 1 else state[1], analysis[-1][1]
