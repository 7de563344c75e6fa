"""`surface<TAB>form/TAG + form/TAG`, with a blank line after each sentence."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial

from annotator.corpus import Sentence
from annotator.errors import Problem
from annotator.formats.decoding import Lines
from annotator.formats.rows import Block, Row, build_sentence, columns, read_blocks
from annotator.notation import format_analysis, parse_analysis

SIGNATURE = re.compile(r"[^\t]+\t[^\t]+/(?:[A-Za-z][A-Za-z0-9_-]*|\?)\"?\s*")


def read(lines: Lines) -> Iterator[Sentence | Problem]:
    return read_blocks(lines, _read_sentence)


def _read_sentence(block: Block) -> Sentence | Problem:
    rows = []
    for number, line in block:
        surface, notation = columns(number, _unquoted(line), 2)
        rows.append(Row(number, surface, partial(parse_analysis, notation, surface)))
    return build_sentence(rows)


def _unquoted(line: str) -> str:
    """Spreadsheets quote cells that hold a comma or a quote. No analysis ends in one by itself."""
    is_quoted = line.rstrip().endswith('"') and '\t"' in line and len(line) < csv.field_size_limit()
    return "\t".join(next(csv.reader([line], "excel-tab"))) if is_quoted else line


def write(sentences: Iterable[Sentence]) -> Iterator[bytes]:
    for sentence in sentences:
        rows = [f"{e.surface}\t{format_analysis(e.analysis)}\n" for e in sentence.eojeols]
        yield ("".join(rows) + "\n").encode()
