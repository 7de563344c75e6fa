"""What the outside analyzers and Kiwi's dictionary say about a candidate."""

import math
from itertools import pairwise
from typing import NamedTuple

from annotator.corpus import Analysis
from annotator.examples import Hint
from annotator.kiwi import dictionary
from annotator.tagsets import TagSet

_CONTENT_CLASSES = ("noun", "predicate", "modifier")
_COMPOUNDING_CLASSES = ("noun", "affix")


class Votes(NamedTuple):
    """Cuts between morphemes can be compared across tag sets, where whole analyses cannot."""

    is_kiwis: float
    kiwi_share: float
    kiwi_best_share: float
    has_kiwis_cuts: float
    unknown_to_kiwi: float
    share_alone: float
    log_share_alone: float
    best_share_alone: float
    has_mecabs_cuts: float
    has_mecabs_tags: float
    analyzers_cut_alike: float
    mecab_sees_compound: float
    mecab_sees_phrase: float
    mecab_sees_name: float


class Entry(NamedTuple):
    """The commonness in the dictionary of a candidate's content morphemes."""

    rarest_morpheme: float
    rarest_form: float
    commoner_under_other_tag: float
    two_joined: float
    halves_of_one: float


SUPPORT_FACTS = (*Votes._fields, *Entry._fields)


class Support:
    def __init__(self, tagset: TagSet) -> None:
        self._classes = {tag: about["word_class"] for tag, about in tagset.tags.items()}
        self._entries: dict[Analysis, Entry] = {}

    def facts(self, candidates: list[Analysis], hint: Hint | None) -> list[tuple[float, ...]]:
        if hint is None:
            return [(0.0,) * len(SUPPORT_FACTS)] * len(candidates)
        kiwi, alone, (kiwi_best, best_share) = dict(hint.kiwi), dict(hint.kiwi_alone), hint.kiwi[0]
        kiwi_cuts, mecab_cuts = _cuts(kiwi_best), _cuts(hint.mecab)
        mecab_tags = [tag.partition(":")[0] for _, tag in hint.mecab]
        notes = " ".join([tag for _, tag in hint.mecab])
        sees = "Compound" in notes, "Preanalysis" in notes, "인명" in notes or "지명" in notes
        return [
            Votes(
                analysis == kiwi_best,
                kiwi.get(analysis, 0.0),
                best_share,
                (cuts := _cuts(analysis)) == kiwi_cuts,
                hint.unknown_to_kiwi,
                (share := alone.get(analysis, 0.0)),
                math.log(share + 1e-4),
                hint.kiwi_alone[0][1],
                cuts == mecab_cuts,
                [tag for _, tag in analysis] == mecab_tags,
                kiwi_cuts == mecab_cuts,
                *sees,
            )
            + self._entry(analysis)
            for analysis in candidates
        ]

    def _entry(self, analysis: Analysis) -> Entry:
        if analysis not in self._entries:
            self._entries[analysis] = self._look_up(analysis)
        return self._entries[analysis]

    def _look_up(self, analysis: Analysis) -> Entry:
        level, classes = dictionary.commonness().get, self._classes
        content = [m for m in analysis if classes.get(m[1]) in _CONTENT_CLASSES] or analysis
        levels = [(level(morpheme, 0.0), level((morpheme[0], ""), 0.0)) for morpheme in content]
        joined = [
            level((first + second, ""), 0.0)
            for (first, _), (second, tag) in pairwise(analysis)
            if classes.get(tag) in _COMPOUNDING_CLASSES
        ]
        halves = [
            min(level((form[:at], "NNG"), 0.0), level((form[at:], ""), 0.0))
            for form, _ in content
            for at in range(2, min(len(form), 12))
        ]
        return Entry(
            min([tagged for tagged, _ in levels]),
            min([untagged for _, untagged in levels]),
            max([untagged - tagged for tagged, untagged in levels]),
            max(joined, default=0.0),
            max(halves, default=0.0),
        )


def _cuts(analysis: Analysis) -> list[int]:
    return [len(form) for form, _ in analysis]
