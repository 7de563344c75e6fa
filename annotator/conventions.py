"""The choices that differ between corpora, and how gold reveals them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any, Self

from annotator import tagsets
from annotator.corpus import Sentence

# 했 is 하+았 in written Sejong, 하+였 in NIKL's corpora and 하+었 in KAIST's.
HA_PAST_SPELLINGS = ("았", "였", "었")


@dataclass(frozen=True)
class Conventions:
    tagset: tagsets.TagSet = field(default_factory=lambda: tagsets.built_in("sejong"))
    ha_past: str = "았"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(tagsets.TagSet(**stored["tagset"]), stored["ha_past"])


class Survey:
    """Counts, over checked eojeols, what conventions are read from."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.tags: Counter[str] = Counter()
        self._after_ha: Counter[str] = Counter()
        for eojeol in (eojeol for sentence in sentences for eojeol in sentence.eojeols):
            if eojeol.checked:
                self.tags.update([tag for _, tag in eojeol.analysis])
                for (stem, _), (ending, _) in pairwise(eojeol.analysis):
                    if stem.endswith("하"):
                        self._after_ha[ending] += 1

    def conventions(self) -> Conventions:
        ha_past = max(HA_PAST_SPELLINGS, key=self._after_ha.__getitem__)
        return Conventions(tagsets.closest(self.tags), ha_past)
