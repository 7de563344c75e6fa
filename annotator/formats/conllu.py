"""Korean CoNLL-U. Tokens are smaller than eojeols and are joined across `SpaceAfter=No`."""

import re
from collections.abc import Iterator
from functools import partial

from annotator.corpus import Analysis, Sentence
from annotator.errors import GaryeoError, Problem, quote
from annotator.formats.decoding import Lines
from annotator.formats.rows import (
    Block,
    LineError,
    Row,
    build_sentence,
    columns,
    pair_up,
    read_blocks,
)
from annotator.translation import gettext

SIGNATURE = re.compile(r"# sent_id = .*|\d+(?:\t[^\t]+){4}\t[^\t]+\t(?:\d+|_)(?:\t[^\t]+){3}\s*")

# A plus that follows a separator, or opens the list, is itself a form.
_LEMMA = re.compile(r"(.[^+]*)(?:\+|$)")


def read(lines: Lines) -> Iterator[Sentence | Problem]:
    return read_blocks(lines, _read_sentence)


def _read_sentence(block: Block) -> Sentence | Problem | None:
    rows = []
    comments = {}
    for number, line in block:
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
            continue
        index, surface, lemmas, _, tags, *_, misc = columns(number, line, 10)
        if not misc:
            raise LineError(number, gettext("expected 10 columns separated by tabs"))
        if not index.isdecimal():
            raise LineError(
                number, gettext("the token id {id} is not a whole number").format(id=quote(index))
            )
        notes = dict(note.partition("=")[::2] for note in misc.split("|"))
        parse = partial(_parse, notes.get("OrigLemma", lemmas), tags, surface)
        rows.append(Row(number, surface, parse, joins_next=notes.get("SpaceAfter") == "No"))
    if not rows:
        return None
    return build_sentence(rows, comments.get("text", ""), comments.get("sent_id", ""))


def _parse(lemmas: str, tags: str, surface: str) -> Analysis:
    if lemmas == "_" and surface != "_":
        raise GaryeoError(gettext("{surface} has no lemma").format(surface=quote(surface)))
    is_whole = lemmas == surface and "+" not in tags
    return pair_up([lemmas] if is_whole else _LEMMA.findall(lemmas), tags.split("+"), surface)
