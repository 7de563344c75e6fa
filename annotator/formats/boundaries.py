"""Finding the eojeols in a format that gives a sentence's text and morphemes separately."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from annotator.corpus import Analysis
from annotator.errors import GaryeoError, quote
from annotator.hangul import letters
from annotator.notation import checked_analysis
from annotator.text import reading
from annotator.translation import gettext

# Letters that restoring contractions can add to an eojeol, or take from it.
_SLACK = 10
_LEAST_LIKENESS = 0.4


def group_into_eojeols(
    pieces: Sequence[Analysis], surfaces: Sequence[str]
) -> list[tuple[range, Analysis]]:
    """For each surface, the run of pieces that spells it most nearly, and their morphemes."""
    if not surfaces:
        raise GaryeoError(gettext("the surfaces do not spell the text"))
    spelled = [_letters("".join(f.partition("__")[0] or f for f, _ in piece)) for piece in pieces]
    words = [_letters(reading(surface)) for surface in surfaces]
    groups, start = [], 0
    for surface, word, following in zip(surfaces, words, [*words[1:], ""], strict=True):
        scores = _score_ends(pieces, spelled, start, word, following)
        if not scores:
            cause = gettext("the morphemes do not spell {surface}")
            raise GaryeoError(cause.format(surface=quote(surface)))
        end = max(scores, key=scores.__getitem__)
        morphemes = (morpheme for piece in pieces[start:end] for morpheme in piece)
        groups.append((range(start, end), checked_analysis(morphemes)))
        start = end
    return groups


def _letters(text: str) -> str:
    return "".join(map(letters, text.lower()))


def _score_ends(
    pieces: Sequence[Analysis], spelled: list[str], start: int, word: str, following: str
) -> dict[int, float]:
    scores, run = {}, ""
    for end in range(start + 1, len(pieces) + 1):
        run += spelled[end - 1]
        if len(run) > len(word) + _SLACK:
            break
        if len(run) < len(word) - _SLACK or (end == len(pieces)) == bool(following):
            continue
        score = 1.0 if run == word else SequenceMatcher(None, run, word).ratio()
        if score < _LEAST_LIKENESS:
            continue
        if following:
            # An ending can vanish into its stem (가 is 가 + 아), but it hardly opens an eojeol.
            score -= 0.3 * pieces[end][0][1].startswith("E")
            score -= 0.3 * (spelled[end][0] != following[0])
        scores[end] = score
    return scores
