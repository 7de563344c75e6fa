"""From each syllable's likely labels to an eojeol's best analyses."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter

from annotator.alignment import Label, Piece, assemble, realise
from annotator.corpus import Analysis
from annotator.ranking import MAX_CANDIDATES, Ranking, normalise

_BEAM = 12
# Paths this far behind the best are dropped.
_PRUNING = 1e-6

Choices = Sequence[tuple[Label, float]]


def decode(word: str, choices: Sequence[Choices], fallback_tag: str) -> Ranking:
    """Beam search that keeps only well-formed paths: a morpheme has one tag throughout."""
    beam: list[tuple[float, str, tuple[Piece, ...]]] = [(1.0, "", ())]
    for syllable, labels in zip(word, choices, strict=True):
        longer = []
        for label, probability in labels:
            pieces = realise(label, syllable)
            if pieces is None:
                continue
            continued = pieces[0][1] if pieces and not pieces[0][0] else None
            longer += [
                (score * probability, pieces[-1][1] if pieces else tag, path + pieces)
                for score, tag, path in beam
                if tag == continued or (continued is None and (pieces or tag))
            ]
        if not longer:
            longer = [
                (score, tag or fallback_tag, (*path, (not tag, tag or fallback_tag, syllable)))
                for score, tag, path in beam
            ]
        longer.sort(key=itemgetter(0), reverse=True)
        best = longer[0][0]
        beam = [(s / best, tag, path) for s, tag, path in longer[:_BEAM] if s >= best * _PRUNING]
    weights: dict[Analysis, float] = defaultdict(float)
    for score, _, path in beam:
        weights[assemble(path)] += score
    return normalise(weights)[:MAX_CANDIDATES]
