"""Bytes to text, a piece at a time."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

import charset_normalizer

from annotator.errors import GaryeoError
from annotator.limits import MAX_FILE_BYTES, MAX_RECORD_CHARACTERS
from annotator.translation import gettext

Lines = Iterator[tuple[int, str]]

# `splitlines` would also cut at characters that can stand within a sentence.
LINE_END = re.compile(r"\r{0,2}\n|\r")
_PIECE_BYTES = 3 * 2**16

# Damage is then found and reported as binary content is, with its line.
codecs.register_error("as-nul", lambda error: ("\0", error.end))


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise GaryeoError(
            gettext("The file is over the limit of {limit:,} MB. Split it into parts.").format(
                limit=MAX_FILE_BYTES // 2**20
            )
        )


def record_too_long(line: int) -> GaryeoError:
    return GaryeoError(
        gettext("line {line}: a line or record is over the limit of {limit:,} characters.").format(
            line=line, limit=MAX_RECORD_CHARACTERS
        )
    )


def encoding_of(sample: bytes) -> str:
    match = charset_normalizer.from_bytes(
        sample, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=1.0
    ).best()
    return match.encoding if match else "utf_8"


@dataclass
class Source:
    """A file, how to read it, and what its reader has kept of it."""

    file: IO[bytes]
    name: str = ""
    sentence_per_line: bool = False
    text_column: str = ""
    encoding: str = ""
    kept: dict[str, Any] = field(default_factory=dict)

    def pieces(self) -> Iterator[str]:
        self.encoding = self.encoding or encoding_of(self._sample())
        decoder = codecs.getincrementaldecoder(self.encoding)("as-nul")
        position, line, is_last = 0, 1, False
        while not is_last:
            self.file.seek(position)
            raw = self.file.read(_PIECE_BYTES)
            is_last, text = not raw, decoder.decode(raw, not raw)
            if "\0" in text:
                raise GaryeoError(
                    gettext(
                        "line {line}: the file is binary or damaged, not text. Save it as plain "
                        "text in UTF-8, UTF-16 or CP949."
                    ).format(line=line + text.count("\n", 0, text.index("\0")))
                )
            yield text if position else text.removeprefix("\ufeff")
            position, line = position + len(raw), line + text.count("\n")

    def lines(self) -> Lines:
        number, rest = 0, ""
        for piece in self.pieces():
            text = rest + piece
            # A last CR may be the first half of a line end.
            whole = text.removesuffix("\r").removesuffix("\r")
            *lines, rest = LINE_END.split(whole) if "\r" in whole else whole.split("\n")
            if len(lines[0] if lines else rest) > MAX_RECORD_CHARACTERS:
                raise record_too_long(number + 1)
            rest += text[len(whole) :]
            for line in lines:
                number += 1
                # Files joined with `cat` keep a byte order mark at the start of each part.
                yield number, line.removeprefix("\ufeff")
        if rest:
            yield number + 1, rest.rstrip("\r").removeprefix("\ufeff")

    def _sample(self) -> bytes:
        """The first piece that is not ASCII, cut after a space so that no character is split."""
        self.file.seek(0)
        while (raw := self.file.read(_PIECE_BYTES)) and raw.isascii() and b"\0" not in raw:
            pass
        ends = range(len(raw), 0, -2) if len(raw) == _PIECE_BYTES else ()
        return raw[: next((end for end in ends if raw[end - 1] <= 0x20), None)]
