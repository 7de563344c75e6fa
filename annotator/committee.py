"""A trained model: its members, and the judge that turns their rankings into candidates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice

from annotator.advisers import Advisers
from annotator.conventions import Conventions
from annotator.corpus import NO_REASON, Analysis, Candidate, Eojeol, Evidence, Reason, Sentence
from annotator.judge.cases import JUDGED, merge
from annotator.judge.lexicon import Lexicon
from annotator.judge.network import Judge
from annotator.members.base import Member
from annotator.ranking import Ranking
from annotator.rules import UNRIVALLED
from annotator.text import is_odd, reading

# A second candidate is close if it is at least this likely, relative to the first.
_CLOSE = 0.1


@dataclass
class Committee:
    advisers: Advisers
    members: dict[str, Member]
    lexicon: Lexicon
    judge: Judge
    # `fingerprint` of each sentence that it was trained on.
    learned: frozenset[str]

    @property
    def conventions(self) -> Conventions:
        return self.advisers.conventions

    def has_learned(self, sentence: Sentence) -> bool:
        return fingerprint(list(map(reading, sentence.surfaces))) in self.learned

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Eojeol]]:
        if not sentences:
            return []
        examples = self.advisers.examples(sentences)
        rankings = [member.rank(examples) for member in self.members.values()]
        pools, cases = merge(examples, rankings, self.lexicon, self.conventions.tagset)
        eojeols = map(
            self._eojeol,
            (surface for sentence in sentences for surface in sentence.surfaces),
            (word for example in examples for word in example.words),
            map(_rerank, pools, self.judge.probabilities(cases).tolist()),
            zip(*rankings, strict=True),
        )
        return [list(islice(eojeols, len(sentence.eojeols))) for sentence in sentences]

    def _eojeol(self, surface: str, word: str, final: Ranking, votes: Sequence[Ranking]) -> Eojeol:
        by_name = dict(zip(self.members, votes, strict=True))
        # Where the paper's analyzer or tagger is missing, another member plays its part.
        analyzer = by_name.get("analyzer", votes[0])
        tagger = by_name.get("posmorph") or by_name.get("hmm", votes[-1])
        gaps = {analysis: math.log(analyzer[0][1] / share) for analysis, share in analyzer}
        best, confidence = final[0]
        doubts = (
            any(vote[0][0] != best for vote in votes) * Reason.MODELS_DISAGREE
            + (word not in self.lexicon.words) * Reason.UNSEEN_WORD
            + (len(final) > 1 and final[1][1] >= _CLOSE * confidence) * Reason.CLOSE_SECOND
        )
        evidence = Evidence(
            # The judge must not have overruled them either: it is its choice that is accepted.
            agreed=analyzer[0][0] == tagger[0][0] == best,
            gap=gaps[analyzer[1][0]] if len(analyzer) > 1 else UNRIVALLED,
            confidence=confidence,
            doubts=Reason(doubts),
        )
        candidates = [Candidate(analysis, share, gaps.get(analysis)) for analysis, share in final]
        reasons = Reason.ODD_TEXT if is_odd(word) else NO_REASON
        return Eojeol(surface, candidates, reasons=reasons, evidence=evidence)


def _rerank(pool: Ranking, probabilities: list[float]) -> Ranking:
    """Candidates past those judged share the chance that none of those is right."""
    judged: list[tuple[Analysis, float]] = [
        (analysis, probability)
        for (analysis, _), probability in zip(pool[:JUDGED], probabilities, strict=False)
    ]
    rest = [(analysis, share * probabilities[-1]) for analysis, share in pool[JUDGED:]]
    return sorted(judged + rest, key=lambda entry: -entry[1])


def fingerprint(words: Sequence[str]) -> str:
    return blake2b(" ".join(words).encode(), digest_size=6).hexdigest()
