"""Candidates for a project that has no model yet. None of them is ever auto-accepted."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.conventions import Conventions
from annotator.corpus import Analysis, Candidate, Eojeol, Reason, Sentence
from annotator.kiwi import engine
from annotator.notation import UNTAGGED
from annotator.ranking import MAX_CANDIDATES, Ranking, normalise
from annotator.text import is_odd, reading

# A sentence's best paths differ in few eojeols, so each eojeol is also analysed on its own.
_WEIGHT_OUT_OF_CONTEXT = 0.05


class ColdStart:
    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Eojeol]]:
        readings = [list(map(reading, sentence.surfaces)) for sentence in sentences]
        distinct = list(dict.fromkeys(word for words in readings for word in words))
        rankings_alone = self._rank([[word] for word in distinct])
        alone = {word: ranked[0] for word, ranked in zip(distinct, rankings_alone, strict=True)}
        return [
            [
                self._eojeol(surface, word, ranking, alone[word])
                for surface, word, ranking in zip(sentence.surfaces, words, rankings, strict=True)
            ]
            for sentence, words, rankings in zip(
                sentences, readings, self._rank(readings), strict=True
            )
        ]

    def _rank(self, sentences: list[list[str]]) -> list[list[Ranking]]:
        return [opinion.rankings for opinion in engine.rank(sentences, self.conventions)]

    def _eojeol(self, surface: str, word: str, in_context: Ranking, alone: Ranking) -> Eojeol:
        weights: dict[Analysis, float] = defaultdict(float)
        for ranking, share in ((in_context, 1.0), (alone, _WEIGHT_OUT_OF_CONTEXT)):
            for analysis, probability in ranking:
                if not engine.knows(self.conventions):
                    analysis = tuple((form, UNTAGGED) for form, _ in analysis)
                weights[analysis] += share * probability
        candidates = [Candidate(*entry) for entry in normalise(weights)[:MAX_CANDIDATES]]
        reasons = Reason.NO_MODEL | Reason.ODD_TEXT if is_odd(word) else Reason.NO_MODEL
        return Eojeol(surface, candidates, review=True, reasons=reasons)
