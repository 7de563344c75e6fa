"""What the gold says about a candidate, aimed at the errors that members make confidently."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from annotator.corpus import Analysis, Morpheme
from annotator.examples import Sightings


class Record(NamedTuple):
    """Counts are logarithms."""

    word_count: float
    word_is_new: float
    analysis_count: float
    # Below 1 where the gold disagrees with itself, or the word is ambiguous.
    analysis_share: float
    rival_count: float
    rarest_morpheme_count: float
    first_morpheme_count: float
    new_morphemes: float
    new_forms: float
    least_share_of_tag: float
    rarest_pair_count: float
    pattern_count: float
    # Of a morpheme here that the gold has split, or whose two halves it knows.
    split_count: float
    halves_count: float
    # Of two morphemes here that the gold has written as one.
    joined_count: float
    morphemes: float
    first_length: float
    word_length: float


class Lexicon:
    def __init__(self, sightings: Sightings) -> None:
        self.sightings = sightings
        self.words: Counter[str] = Counter()
        self._morphemes: Counter[Morpheme] = Counter()
        self._forms: Counter[str] = Counter()
        self._pairs: Counter[tuple[Morpheme, Morpheme]] = Counter()
        self._split: Counter[str] = Counter()
        self._patterns: Counter[tuple[str, ...]] = Counter()
        for (word, analysis), count in sightings.items():
            self.words[word] += count
            self._patterns[tuple([tag for _, tag in analysis])] += count
            for morpheme in analysis:
                self._morphemes[morpheme] += count
                self._forms[morpheme[0]] += count
            for first, second in pairwise(analysis):
                self._pairs[first, second] += count
                self._split[first[0] + second[0]] += count
        self.record = lru_cache(maxsize=2**15)(self._record)
        self._about = lru_cache(maxsize=2**15)(self._about_morpheme)

    def _record(self, word: str, analysis: Analysis) -> Record:
        seen, agreeing = self.words.get(word, 0), self.sightings.get((word, analysis), 0)
        counts, forms, shares, splits, halves = zip(*map(self._about, analysis), strict=True)
        pairs = list(pairwise(analysis))
        return Record(
            log1p(seen),
            not seen,
            log1p(agreeing),
            agreeing / (seen + 0.5),
            log1p(seen - agreeing),
            log1p(min(counts)),
            log1p(counts[0]),
            min(counts.count(0), 3),
            min(forms.count(0), 3),
            min(shares),
            log1p(min([self._pairs.get(pair, 0) for pair in pairs], default=counts[0])),
            log1p(self._patterns.get(tuple([tag for _, tag in analysis]), 0)),
            log1p(max(splits)),
            log1p(max(halves)),
            log1p(max([self._forms.get(a[0] + b[0], 0) for a, b in pairs], default=0)),
            min(len(analysis), 8),
            min(len(analysis[0][0]), 8),
            min(len(word), 12),
        )

    def _about_morpheme(self, morpheme: Morpheme) -> tuple[int, int, float, int, int]:
        form, forms = morpheme[0], self._forms
        count, form_count = self._morphemes.get(morpheme, 0), forms.get(form, 0)
        cuts = range(2, min(len(form), 12))
        halves = max([min(forms.get(form[:at], 0), forms.get(form[at:], 0)) for at in cuts] or [0])
        return count, form_count, (count + 0.5) / (form_count + 1), self._split.get(form, 0), halves
