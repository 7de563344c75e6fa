"""A tagger on the tag patterns of whole eojeols, in the manner of Espresso (Park 2016).

An eojeol's pattern, such as NNG+JKO, is one state of a bigram HMM. By Bayes' rule it emits an
analysis with the analyzer's probability over its own. New patterns never stop appearing, so a
pattern backs off to its first tag, and the pattern before it to its last tag.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from annotator.corpus import Analysis
from annotator.members.analyzer.member import Analyzer
from annotator.members.analyzer.statistics import Distribution
from annotator.members.chain import UNSEEN, Chain, Grams


def pattern_of(analysis: Analysis) -> str:
    return "+".join([tag for _, tag in analysis])


class Patterns(Chain):
    start = ""

    def __init__(self, analyzer: Analyzer, grams: Grams) -> None:
        super().__init__(analyzer, grams)
        self._patterns, self._first_tags = Distribution(), Distribution()
        for (before, pattern), count in grams.items():
            for context in ((), (_last_tag(before),), before):
                self._patterns.add(context, pattern, count)
            for context in ((), (_last_tag(before),)):
                self._first_tags.add(context, _first_tag(pattern), count)
        self._gain = lru_cache(maxsize=2**17)(self._gain_from_context)

    @classmethod
    def _grams_of(cls, gold: Sequence[Analysis | None]) -> Iterator[tuple[str, ...]]:
        patterns = [None if analysis is None else pattern_of(analysis) for analysis in gold]
        for before, pattern in pairwise([cls.start, *patterns]):
            if before is not None and pattern is not None:
                yield before, pattern

    def _step(self, state: str, analysis: Analysis) -> tuple[float, str]:
        pattern = pattern_of(analysis)
        return self._gain(state, pattern), pattern

    def _gain_from_context(self, before: str, pattern: str) -> float:
        last, first = (_last_tag(before),), _first_tag(pattern)
        first_alone = self._first_tags.probability((), first, UNSEEN)
        alone = self._patterns.probability((), pattern, UNSEEN * first_alone)
        by_first_tag = alone * self._first_tags.probability(last, first, first_alone) / first_alone
        after_tag = self._patterns.probability(last, pattern, by_first_tag)
        return self._patterns.probability(before, pattern, after_tag) / alone


def _first_tag(pattern: str) -> str:
    return pattern.partition("+")[0]


def _last_tag(pattern: str) -> str:
    return pattern.rpartition("+")[2]
