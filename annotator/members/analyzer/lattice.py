"""Beam search over every way to restore, cut and tag one eojeol."""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from annotator.corpus import Analysis, Morpheme
from annotator.members.analyzer.restoration import Restorer
from annotator.members.analyzer.statistics import EDGE, MorphemeModel
from annotator.ranking import Ranking, normalise
from annotator.text import script

_BEAM = 10
_LONGEST_UNSEEN = 12
# Paths this far behind the best at the same place are dropped.
_PRUNING = 1e-7
_RESCALING = 1e150
_UNCUT_SCRIPTS = ("digit", "letter")

# The syllables read so far, and what is left of the last one's restored spelling.
Place = tuple[int, str]
# A form, the place after it, and the weight of the rewrites in it.
Arc = tuple[str, Place, float]
# A score, the morphemes before the last, and the last.
Path = tuple[float, Analysis, Morpheme]


class Lattice:
    def __init__(self, word: str, morphemes: MorphemeModel, restorer: Restorer) -> None:
        self._word = word
        self._morphemes = morphemes
        self._restorer = restorer
        scripts = [*map(script, word), ""]
        # A number or a Latin word is never cut in two.
        self._cuts = [
            at
            for at in range(1, len(word) + 1)
            if scripts[at] != scripts[at - 1] or scripts[at] not in _UNCUT_SCRIPTS
        ]
        self._can_cut = set(self._cuts)
        self._paths: dict[Place, list[Path]] = defaultdict(list, {(0, ""): [(1.0, (), EDGE)]})
        self._best: dict[Place, float] = defaultdict(float)

    def best(self) -> Ranking:
        model, end = self._morphemes, (len(self._word), "")
        while (place := min(self._paths, key=lambda at: (at[0], -len(at[1])))) != end:
            beam = self._take_beam(place)
            for form, after, weight in self._known_arcs("", place, 1.0):
                for tag in model.tags_of[form]:
                    self._extend_by_known(beam, (form, tag), after, weight)
            self._extend_by_unseen(beam, place)
        finished: dict[Analysis, float] = {}
        for score, before, last in self._paths[end]:
            analysis = (*before[1:], last)
            finished[analysis] = max(score * model.transition(last, ""), finished.get(analysis, 0))
        return normalise(finished)[:_BEAM]

    def _take_beam(self, place: Place) -> list[tuple[float, Analysis]]:
        # Scores are kept within range, so that long words cannot underflow.
        if 0 < self._best[place] < 1 / _RESCALING:
            for at, paths in self._paths.items():
                paths[:] = [(min(score, 1.0) * _RESCALING, *rest) for score, *rest in paths]  # type: ignore[misc]
                self._best[at] = min(self._best[at], 1.0) * _RESCALING
        paths = sorted(self._paths.pop(place), key=itemgetter(0), reverse=True)[:_BEAM]
        floor = paths[0][0] * _PRUNING
        return [(score, (*before, last)) for score, before, last in paths if score >= floor]

    def _reach(self, place: Place, score: float, before: Analysis, last: Morpheme) -> bool:
        """False if the path is too far behind to keep."""
        best = self._best[place]
        if score < best * _PRUNING:
            return False
        score = max(score, 1e-300)
        if score > best:
            self._best[place] = score
        self._paths[place].append((score, before, last))
        return True

    def _extend_by_known(
        self, beam: list[tuple[float, Analysis]], morpheme: Morpheme, after: Place, weight: float
    ) -> None:
        step = self._morphemes.step
        for score, analysis in beam:
            self._reach(after, score * weight * step(analysis[-1], morpheme), analysis, morpheme)

    def _extend_by_unseen(self, beam: list[tuple[float, Analysis]], place: Place) -> None:
        """Which paths suit an unseen morpheme depends only on its tag, so they are ranked once."""
        model = self._morphemes
        ranked: dict[str, list[tuple[float, Analysis]]] = {}
        for form, after, weight in self._unseen_arcs(place):
            for tag, emission in model.unseen_emissions(form):
                if tag not in ranked:
                    entries = [(s * model.opening(path[-1], tag), path) for s, path in beam]
                    ranked[tag] = sorted(entries, key=itemgetter(0), reverse=True)[: _BEAM // 2]
                for score, analysis in ranked[tag]:
                    if not self._reach(after, score * weight * emission, analysis, (form, tag)):
                        break

    def _known_arcs(self, prefix: str, place: Place, weight: float) -> Iterator[Arc]:
        read, rest = place
        if rest:
            steps = [(rest, read, weight)]
        elif read < len(self._word):
            syllable = self._word[read]
            options = [(syllable, 1.0), *self._restorer.options(syllable)]
            steps = [(spelling, read + 1, weight * cost) for spelling, cost in options]
        else:
            return
        for spelling, now_read, now_weight in steps:
            form, after = prefix + spelling[0], (now_read, spelling[1:])
            if form in self._morphemes.prefixes and len(form) <= 4 * _LONGEST_UNSEEN:
                if form in self._morphemes.tags_of and now_read in self._can_cut:
                    yield form, after, now_weight
                yield from self._known_arcs(form, after, now_weight)

    def _unseen_arcs(self, place: Place) -> Iterator[Arc]:
        """An unseen morpheme is spelled as in the text, except where it fuses with an ending."""
        start, rest = place
        if rest:
            return
        ends = [end for end in self._cuts if end > start]
        for end in [end for end in ends if end <= start + _LONGEST_UNSEEN] or ends[:1]:
            yield self._word[start:end], (end, ""), 1.0
            for spelling, weight in self._restorer.options(self._word[end - 1]):
                if len(spelling) > 1 and end - start > 1:
                    yield self._word[start : end - 1] + spelling[0], (end, spelling[1:]), weight
