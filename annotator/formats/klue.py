"""KLUE-DP: index, surface, space-separated forms, plus-separated tags, head and relation."""

import re
from collections.abc import Iterator
from functools import partial

from annotator.corpus import Sentence
from annotator.errors import Problem
from annotator.formats.decoding import Lines
from annotator.formats.rows import Block, Row, build_sentence, columns, pair_up, read_blocks

SIGNATURE = re.compile(r"## klue-dp.*|\d+\t[^\t]+\t[^\t]+\t[A-Z+]+\t\d+\t[A-Z_]+\s*")


def read(lines: Lines) -> Iterator[Sentence | Problem]:
    return read_blocks(lines, _read_sentence)


def _read_sentence(block: Block) -> Sentence | Problem | None:
    rows = []
    source_id = text = ""
    for number, line in block:
        if line.startswith("##"):
            # The file's own description comes first, so the last comment is the sentence's.
            source_id, _, text = line[2:].strip().partition("\t")
        else:
            _, surface, forms, tags, _, _ = columns(number, line, 6)
            parse = partial(pair_up, forms.split(), tags.split("+"), surface)
            rows.append(Row(number, surface, parse))
    return build_sentence(rows, text.strip(), source_id) if rows else None
