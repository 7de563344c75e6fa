"""The morpheme and syllable models. Each level backs off to the next by Witten-Bell smoothing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from itertools import pairwise

from annotator.corpus import Analysis, Morpheme
from annotator.text import script

EDGE: Morpheme = ("", "")
_ALPHABET_SIZE = 1_000


class Distribution:
    """P(event | context) from counts. A context with varied events trusts its back-off more."""

    def __init__(self) -> None:
        self._counts: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        self._totals: Counter[Hashable] = Counter()

    def add(self, context: Hashable, event: Hashable, count: int = 1) -> None:
        self._counts[context][event] += count
        self._totals[context] += count

    def probability(self, context: Hashable, event: Hashable, backoff: float) -> float:
        events = self._counts.get(context)
        if events is None:
            return backoff
        variety = len(events)
        return (events.get(event, 0) + variety * backoff) / (self._totals[context] + variety)


class SyllableModel:
    """P(spelling | tag), by syllable bigrams over the distinct morphemes of each tag."""

    def __init__(self, morphemes: Iterable[Morpheme]) -> None:
        self._bigrams, self._unigrams = Distribution(), Distribution()
        self._scripts, self._in_script = Distribution(), Distribution()
        for form, tag in morphemes:
            for previous, char in pairwise(["", *form, ""]):
                self._bigrams.add((tag, previous), char)
                self._unigrams.add((tag, bool(previous)), char)
                self._scripts.add((tag, bool(previous)), char and script(char))
                self._in_script.add(char and script(char), char)
        self.step = lru_cache(maxsize=2**18)(self._step)

    def _step(self, tag: str, previous: str, char: str) -> float:
        """The empty string stands before the first syllable and after the last."""
        place, kind = (tag, bool(previous)), char and script(char)
        anywhere = self._in_script.probability(kind, char, 1 / _ALPHABET_SIZE)
        by_script = self._scripts.probability(place, kind, 0.01) * anywhere
        unigram = self._unigrams.probability(place, char, by_script)
        return self._bigrams.probability((tag, previous), char, unigram)

    def probability(self, form: str, tag: str) -> float:
        probability, previous = 1.0, ""
        for char in form:
            probability *= self.step(tag, previous, char)
            previous = char
        # Long addresses would underflow, and then have no analysis at all.
        return max(probability * self.step(tag, previous, ""), 1e-100)


class MorphemeModel:
    """P(morpheme | the one before it), within an eojeol."""

    def __init__(self, analyses: Counter[Analysis]) -> None:
        self._forms, self._tag_pairs = Distribution(), Distribution()
        self._tags_after, self._forms_after = Distribution(), Distribution()
        self.tags_of: dict[str, list[str]] = defaultdict(list)
        morphemes: Counter[Morpheme] = Counter()
        for analysis, count in analyses.items():
            for previous, (form, tag) in pairwise([EDGE, *analysis, EDGE]):
                morphemes[form, tag] += count
                self._forms.add(tag, form, count)
                self._tag_pairs.add(previous[1], tag, count)
                self._tags_after.add(previous, tag, count)
                self._forms_after.add((previous, tag), form, count)
        del morphemes[EDGE]
        for form, tag in morphemes:
            self.tags_of[form].append(tag)
        self.prefixes = {form[:end] for form in self.tags_of for end in range(1, len(form) + 1)}
        self._open_tags = _open_tags(morphemes)
        self._syllables = SyllableModel(morphemes)
        self.emission = lru_cache(maxsize=2**17)(self._emission)
        self.unseen_emissions = lru_cache(maxsize=2**14)(self._unseen_emissions)
        self.transition = lru_cache(maxsize=2**17)(self._transition)
        self.step = lru_cache(maxsize=2**18)(self._step)
        self.opening = lru_cache(maxsize=2**17)(self._opening)

    def _emission(self, form: str, tag: str) -> float:
        return self._forms.probability(tag, form, self._syllables.probability(form, tag))

    def _unseen_emissions(self, form: str) -> list[tuple[str, float]]:
        tags = self._open_tags.get(script(form[0]), self._open_tags[""])
        known = self.tags_of.get(form, ())
        return [(tag, self._emission(form, tag)) for tag in tags if tag not in known]

    def _transition(self, previous: Morpheme, tag: str) -> float:
        by_tag = self._tag_pairs.probability(previous[1], tag, 0.001)
        return self._tags_after.probability(previous, tag, by_tag)

    def _step(self, previous: Morpheme, morpheme: Morpheme) -> float:
        form, tag = morpheme
        in_place = self._forms_after.probability((previous, tag), form, self.emission(form, tag))
        return self.transition(previous, tag) * in_place

    def _opening(self, previous: Morpheme, tag: str) -> float:
        """The step to any unseen morpheme of this tag, less that morpheme's emission."""
        backoff = self._forms_after.probability((previous, tag), None, 1.0)
        return self.transition(previous, tag) * backoff


def _open_tags(morphemes: Iterable[Morpheme]) -> dict[str, list[str]]:
    """For each script, the tags that an unseen morpheme is tried with: those with most forms."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for form, tag in morphemes:
        forms[script(form[0])][tag] += 1
        forms[""][tag] += 1
    return {
        kind: [tag for tag, count in tags.most_common(7) if count >= 0.01 * tags.total()]
        or [tags.most_common(1)[0][0]]
        for kind, tags in forms.items()
    }
