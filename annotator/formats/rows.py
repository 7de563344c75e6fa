"""What the formats with one eojeol or token to a line have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from annotator.corpus import Analysis, Eojeol, Morpheme, Sentence
from annotator.errors import GaryeoError, Problem, quote
from annotator.formats.decoding import Lines
from annotator.notation import checked_analysis
from annotator.text import eojeol_spans, raw_sentence
from annotator.translation import gettext

Block = list[tuple[int, str]]


class LineError(GaryeoError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(slots=True)
class Row:
    line: int
    surface: str
    # Deferred, so that a faulty analysis still leaves the text.
    parse: Callable[[], Analysis]
    joins_next: bool = False


def read_blocks(
    lines: Lines, read_block: Callable[[Block], Sentence | Problem | None]
) -> Iterator[Sentence | Problem]:
    """Read each run of lines between blank lines as a sentence."""
    for block in _blocks(lines):
        try:
            if sentence := read_block(block):
                yield sentence
        except LineError as error:
            yield Problem(error.line, str(error))


def _blocks(lines: Lines) -> Iterator[Block]:
    block: Block = []
    for number, line in lines:
        if line.strip():
            block.append((number, line))
        elif block:
            yield block
            block = []
    if block:
        yield block


def columns(number: int, line: str, count: int) -> list[str]:
    """Exactly `count` cells. Editors trim empty last cells and spreadsheets add more of them."""
    cells = [cell.strip() for cell in line.rstrip().split("\t")]
    if len(cells) > count or (len(cells) == 1 and count > 1 and "\t" not in line):
        raise LineError(
            number,
            gettext("expected {count} columns separated by tabs, found {found}").format(
                count=count, found=len(cells)
            ),
        )
    return cells + [""] * (count - len(cells))


def pair_up(forms: list[str], tags: list[str], surface: str) -> Analysis:
    if len(forms) != len(tags):
        raise GaryeoError(
            gettext(
                "the morphemes ({forms}) and tags ({tags}) of {surface} differ in number"
            ).format(forms=len(forms), tags=len(tags), surface=quote(surface))
        )
    return checked_analysis(zip(forms, tags, strict=True))


def build_sentence(rows: list[Row], text: str = "", source_id: str = "") -> Sentence | Problem:
    """`text` is kept if the rows spell it; the rows win otherwise, as the analyses are theirs."""
    for row in rows:
        if eojeol_spans(row.surface) != [(0, len(row.surface))]:
            return Problem(
                row.line, gettext("{surface} is not one eojeol").format(surface=quote(row.surface))
            )
    spelled = "".join([row.surface + ("" if row.joins_next else " ") for row in rows]).rstrip()
    sentence = raw_sentence(text if text.split() == spelled.split() else spelled, rows[0].line)
    sentence.source_id = source_id
    try:
        analyses = list(_join_analyses(rows))
    except LineError as error:
        return Problem(error.line, str(error), text_only=sentence)
    sentence.eojeols = [
        Eojeol.gold(surface, analysis, line)
        for surface, (analysis, line) in zip(sentence.surfaces, analyses, strict=True)
    ]
    return sentence


def _join_analyses(rows: list[Row]) -> Iterator[tuple[Analysis, int]]:
    """Each eojeol's analysis, and the line of its first token."""
    morphemes: list[Morpheme] = []
    line = 0
    for row in rows:
        line = line if morphemes else row.line
        try:
            morphemes += row.parse()
        except GaryeoError as error:
            raise LineError(row.line, str(error)) from None
        if not row.joins_next or row is rows[-1]:
            yield tuple(morphemes), line
            morphemes = []
