"""Runs Kiwi and hands each eojeol its own morphemes."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from kiwipiepy import Kiwi, Match, Token

from annotator.conventions import Conventions
from annotator.corpus import Analysis, Morpheme
from annotator.kiwi.spelling import respell
from annotator.ranking import Ranking, normalise

# Serial numbers are left out because they match across spaces, as in "2024. 3. 5."
_MATCH = Match.URL | Match.EMAIL | Match.EMOJI
_KIWI_TAGSETS = ("sejong", "nikl")
PATHS = 5


class Opinion(NamedTuple):
    """For each word of a sentence: Kiwi's analyses, and whether its best has an unknown word."""

    rankings: list[Ranking]
    unknown: list[bool]


@cache
def kiwi() -> Kiwi:
    # The multi-word dictionary makes morphemes that span eojeols, and the typo dictionary would
    # analyse words that are not in the text.
    return Kiwi(load_multi_dict=False, load_typo_dict=False)


def knows(conventions: Conventions) -> bool:
    return conventions.tagset.name in _KIWI_TAGSETS


def tokenise(
    sentences: Sequence[Sequence[str]], paths: int
) -> Iterator[list[tuple[list[Token], float]]]:
    """The best paths through each sentence, with their log scores."""
    texts = (" ".join(words) for words in sentences)
    results = kiwi().analyze(texts, top_n=paths, match_options=_MATCH, z_coda=False)
    return (result or [([], 0.0)] for result in results)


def rank(sentences: Sequence[Sequence[str]], conventions: Conventions) -> Iterator[Opinion]:
    """Tags are Sejong's where Kiwi lacks the tag set."""
    spelling = conventions.ha_past, conventions.tagset.name == "nikl"
    for words, paths in zip(sentences, tokenise(sentences, PATHS), strict=True):
        starts = _starts(words)
        best_tokens, best_score = paths[0]
        weights: list[dict[Analysis, float]] = [{} for _ in words]
        for tokens, score in paths:
            share = math.exp(score - best_score)
            for weight, morphemes in zip(weights, by_eojeol(words, tokens), strict=True):
                # Each analysis counts at its best path, so Kiwi's own choice stays first.
                weight.setdefault(respell(morphemes, *spelling), share)
        unknown = {bisect_right(starts, token.start) - 1 for token in best_tokens if token.oov}
        yield Opinion(list(map(normalise, weights)), [at in unknown for at in range(len(words))])


def rank_alone(sentences: Sequence[Sequence[str]], conventions: Conventions) -> dict[str, Ranking]:
    """Each word out of context. A sentence's best paths differ in few of its words."""
    words = list(dict.fromkeys(word for sentence in sentences for word in sentence))
    opinions = rank([[word] for word in words], conventions)
    return {word: opinion.rankings[0] for word, opinion in zip(words, opinions, strict=True)}


def by_eojeol(words: Sequence[str], tokens: list[Token]) -> list[Analysis]:
    """In Kiwi's own tags and spelling."""
    starts = _starts(words)
    grouped: list[list[Morpheme]] = [[] for _ in words]
    for token in tokens:
        first = bisect_right(starts, token.start) - 1
        for index, form in enumerate(token.form.split(), start=first):
            grouped[min(index, len(words) - 1)].append((form, token.tag))
    return [tuple(group) or ((word, "UN"),) for word, group in zip(words, grouped, strict=True)]


def _starts(words: Sequence[str]) -> list[int]:
    return list(accumulate((len(word) + 1 for word in words[:-1]), initial=0))
