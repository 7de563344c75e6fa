"""Taggers that choose among the analyzer's candidates, by a Markov chain over the sentence."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import orjson

from annotator.conventions import Conventions
from annotator.corpus import Analysis
from annotator.examples import Example
from annotator.members.analyzer.member import Analyzer
from annotator.members.base import Member
from annotator.progress import Progress
from annotator.ranking import Ranking, normalise

_FILE = "chain.json"
# States this far behind the best are dropped.
_PRUNING = 1e-8
_LEAST_WEIGHT = 1e-100
# What the smoothing of tags ends in.
UNSEEN = 0.001

# The symbols of an event, after those of its context.
Grams = Counter[tuple[str, ...]]
# The weight of an analysis after a state, and the state that it leads to.
Step = Callable[[Any, Analysis], tuple[float, Hashable]]


def posteriors(candidates: Sequence[Ranking], start: Hashable, step: Step) -> list[Ranking]:
    """The forward-backward algorithm. A path weighs the product of its candidates and steps."""
    forward, columns = {start: 1.0}, []
    for ranking in candidates:
        arcs = []
        reached: dict[Hashable, float] = defaultdict(float)
        for state, before in forward.items():
            for analysis, emission in ranking:
                transition, after = step(state, analysis)
                weight = max(transition * emission, _LEAST_WEIGHT)
                arcs.append((state, before, analysis, weight, after))
                reached[after] += before * weight
        columns.append(arcs)
        best = max(reached.values())
        forward = {at: mass / best for at, mass in reached.items() if mass >= best * _PRUNING}
    backward, rankings = dict.fromkeys(forward, 1.0), []
    for arcs in reversed(columns):
        weights: dict[Analysis, float] = defaultdict(float)
        reached = defaultdict(float)
        for state, before, analysis, weight, after in arcs:
            onward = weight * backward.get(after, 0.0)
            reached[state] += onward
            weights[analysis] += before * onward
        rankings.append(normalise(weights))
        best = max(reached.values())
        backward = {at: mass / best for at, mass in reached.items()}
    return rankings[::-1]


class Chain(Member):
    """Subclasses say which n-grams to count, and by those how much the context favours a step."""

    start: Hashable

    def __init__(self, analyzer: Analyzer, grams: Grams) -> None:
        self._analyzer, self._grams = analyzer, grams

    @classmethod
    @abstractmethod
    def _grams_of(cls, gold: Sequence[Analysis | None]) -> Iterator[tuple[str, ...]]:
        """Of one sentence. None may span a word that nobody has checked."""

    @abstractmethod
    def _step(self, state: Any, analysis: Analysis) -> tuple[float, Hashable]: ...

    @classmethod
    def train(
        cls,
        examples: Sequence[Example],
        conventions: Conventions,
        settings: Mapping[str, float],
        progress: Progress,
    ) -> Self:
        analyzer = Analyzer.train(examples, conventions, {}, progress)
        return cls(analyzer, Counter(g for e in examples for g in cls._grams_of(e.gold)))

    def rank(self, examples: Sequence[Example]) -> list[Ranking]:
        sentences = (list(map(self._analyzer.rank_word, example.words)) for example in examples)
        return [r for words in sentences for r in posteriors(words, self.start, self._step)]

    def save(self, folder: Path) -> None:
        self._analyzer.save(folder)
        (folder / _FILE).write_bytes(orjson.dumps(list(self._grams.items())))

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = orjson.loads((folder / _FILE).read_bytes())
        return cls(Analyzer.load(folder), Counter({tuple(gram): count for gram, count in stored}))
