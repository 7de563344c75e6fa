"""Reading and writing corpus files. Uploads, exports and commands all come through here."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from annotator.corpus import Sentence
from annotator.errors import GaryeoError, Problem
from annotator.formats import conllu, jsonl, klue, raw, sejong, two_column
from annotator.formats.decoding import decode, numbered_lines
from annotator.limits import MAX_EOJEOL_CHARACTERS, MAX_SENTENCE_CHARACTERS
from annotator.text import raw_sentence
from annotator.translation import gettext

RAW = "raw"
OUTPUT_FORMATS = ("sejong", "two-column", "jsonl")

_READERS = {
    "sejong": (sejong.SIGNATURE, sejong.read),
    "jsonl": (jsonl.SIGNATURE, jsonl.read),
    "conllu": (conllu.SIGNATURE, conllu.read),
    "klue": (klue.SIGNATURE, klue.read),
    "two-column": (two_column.SIGNATURE, two_column.read),
}
# Named, so that their markup is never taken for raw text.
_UNREADABLE = {
    "spoken Sejong": re.compile(r"\w{8}-\d{7}\t.*"),
    "Sejong treebank": re.compile(r"\([A-Z_]+ \t\([A-Z_]+ .*"),
    "Espresso": re.compile(r"\S+\t(?:BOS|EOS|)\t\S+/[A-Za-z]+\s*"),
    "JSON": re.compile(r'\s*[\[{]*\s*"\w+"\s*:\s*["\[{\d].*'),
}
_LINES_TO_RECOGNISE = 300


class CorpusFile:
    """A decoded file of a recognised format. It can be read any number of times."""

    def __init__(self, content: bytes, sentence_per_line: bool = False) -> None:
        self._text = decode(content)
        self._sentence_per_line = sentence_per_line
        self.line_count = max(map(self._text.count, "\r\n")) + 1
        self.format = _recognise(self._text)

    def texts(self) -> Iterator[Sentence | Problem]:
        """The sentences without any analysis, whatever the format."""
        for item in self._read():
            if isinstance(item, Problem) and item.text_only:
                item = item.text_only
            if isinstance(item, Sentence) and self.format != RAW:
                item.eojeols = raw_sentence(item.text).eojeols
            yield within_limits(item)

    def analysed(self) -> Iterator[Sentence | Problem]:
        if self.format == RAW:
            line = next(number for number, text in numbered_lines(self._text) if text.strip())
            raise GaryeoError(
                gettext(
                    "line {line}: this is raw text, with no analyses. An analysed file is Sejong,"
                    " two-column (eojeol, tab, form/TAG + form/TAG), KLUE-DP, CoNLL-U or jsonl."
                ).format(line=line)
            )
        return map(within_limits, self._read())

    def _read(self) -> Iterator[Sentence | Problem]:
        lines = numbered_lines(self._text)
        items = (
            raw.read(lines, self._sentence_per_line)
            if self.format == RAW
            else _READERS[self.format][1](lines)
        )
        first = next(items, None)
        if first is None:
            raise GaryeoError(gettext("The file has no sentences."))
        yield first
        yield from items


def _recognise(text: str) -> str:
    filled = (line for _, line in numbered_lines(text) if line.strip())
    lines = [line[:MAX_SENTENCE_CHARACTERS] for line in islice(filled, _LINES_TO_RECOGNISE)]
    if not lines:
        raise GaryeoError(gettext("The file is empty: it has no sentences."))
    signatures = {name: signature for name, (signature, _) in _READERS.items()} | _UNREADABLE
    votes = Counter(
        next((name for name, signature in signatures.items() if signature.fullmatch(line)), RAW)
        for line in lines
    )
    # Raw text may quote a line of any format. Only a Sejong header outweighs its own rows.
    if votes.pop(RAW, 0) > 0.75 * len(lines) and not sejong.SIGNATURE.fullmatch(lines[0]):
        return RAW
    if votes["sejong"] <= 2 and votes.keys() & _UNREADABLE.keys():
        del votes["sejong"]
    name = votes.most_common(1)[0][0]
    if name in _UNREADABLE:
        raise GaryeoError(
            gettext(
                "Garyeo cannot read this file ({name}). It reads plain text, written Sejong, "
                "two-column, KLUE-DP, CoNLL-U and its own jsonl."
            ).format(name=name)
        )
    return name


def within_limits(item: Sentence | Problem) -> Sentence | Problem:
    if isinstance(item, Problem) or len(item.text) <= MAX_EOJEOL_CHARACTERS:
        return item
    if max(map(len, item.surfaces)) > MAX_EOJEOL_CHARACTERS:
        cause = gettext("an eojeol is over the limit of {limit:,} characters").format(
            limit=MAX_EOJEOL_CHARACTERS
        )
        return Problem(item.line, cause)
    if len(item.text) > MAX_SENTENCE_CHARACTERS:
        cause = gettext("a sentence is over the limit of {limit:,} characters").format(
            limit=MAX_SENTENCE_CHARACTERS
        )
        return Problem(item.line, cause)
    return item


def write(
    sentences: Iterable[Sentence], format: str, stem: str = sejong.DEFAULT_STEM, title: str = ""
) -> Iterator[bytes]:
    if format == "sejong":
        return sejong.write(sentences, stem, title)
    return {"two-column": two_column.write, "jsonl": jsonl.write}[format](sentences)
