"""The `form/TAG + form/TAG` notation, in which analyses are typed, stored and exported."""

import re
from collections.abc import Iterable

from annotator.corpus import Analysis
from annotator.errors import GaryeoError, quote
from annotator.hangul import canonical_form
from annotator.limits import MAX_ANALYSIS_CHARACTERS
from annotator.text import reading
from annotator.translation import gettext

_TAG = r"[A-Za-z][A-Za-z0-9_-]{0,15}"
_IS_TAG = re.compile(_TAG).fullmatch
_IS_FORM = re.compile(r"[^\s\x00\ud800-\udfff]+").fullmatch
_SPACED_PLUS = re.compile(r"(?<=\S)\s+\+\s+")
_PLUS_AFTER_TAG = re.compile(rf"(?<=.)(/{_TAG})\s*\+\s*(?=.)")

# The cold start's tag in a tag set that Kiwi does not know. No tag set holds it.
UNTAGGED = "?"


def format_analysis(analysis: Analysis) -> str:
    return " + ".join([f"{form}/{tag}" for form, tag in analysis])


def split_formatted(notation: str) -> Analysis:
    """The inverse of `format_analysis`, for text that it wrote."""
    return tuple([part.rpartition("/")[::2] for part in notation.split(" + ")])


def parse_analysis(notation: str, surface: str) -> Analysis:
    """Read an analysis from a file or a keyboard, with or without spaces around the plus."""
    notation = notation.strip()
    if not notation:
        raise GaryeoError(gettext("{surface} has no analysis").format(surface=quote(surface)))
    parts = _SPACED_PLUS.split(notation)
    # A form such as an address may hold "/a+b" itself; the surface then shows it.
    if len(parts) == 1 and notation.rpartition("/")[0] not in (surface, reading(surface)):
        parts = _PLUS_AFTER_TAG.sub("\\1\n", notation).split("\n")
    for part in parts:
        if "/" not in part:
            raise GaryeoError(gettext("{part} has no tag; write form/TAG").format(part=quote(part)))
    return checked_analysis(part.rpartition("/")[::2] for part in parts)


def analysis_from_json(morphemes: object) -> Analysis:
    if not isinstance(morphemes, list) or not all(
        isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in morphemes
    ):
        raise GaryeoError(gettext("an analysis must be a list of [form, tag] pairs"))
    return checked_analysis(morphemes)


def checked_analysis(morphemes: Iterable[tuple[str, str]]) -> Analysis:
    """An analysis in the product's spelling that every format can hold."""
    analysis = tuple([(canonical_form(form), tag) for form, tag in morphemes])
    if not analysis:
        raise GaryeoError(gettext("an analysis needs at least one morpheme"))
    for form, tag in analysis:
        if not _IS_FORM(form):
            raise GaryeoError(
                gettext(
                    "{form} is not a morpheme: it is empty or holds a space; put + between "
                    "morphemes"
                ).format(form=quote(form))
            )
        if tag != UNTAGGED and not _IS_TAG(tag):
            raise GaryeoError(gettext("{tag} is not a tag").format(tag=quote(tag)))
    if sum([len(form) for form, _ in analysis]) > MAX_ANALYSIS_CHARACTERS:
        raise GaryeoError(
            gettext("an analysis may have at most {limit:,} characters").format(
                limit=MAX_ANALYSIS_CHARACTERS
            )
        )
    return analysis
