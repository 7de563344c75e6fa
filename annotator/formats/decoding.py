"""Bytes to text."""

import re
from collections.abc import Iterator

import charset_normalizer

from annotator.errors import GaryeoError
from annotator.limits import MAX_FILE_BYTES
from annotator.translation import gettext

Lines = Iterator[tuple[int, str]]

_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise GaryeoError(
            gettext("The file is over the limit of {limit} MB. Split it into parts.").format(
                limit=MAX_FILE_BYTES // 2**20
            )
        )


def decode(raw: bytes) -> str:
    check_size(len(raw))
    match = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp949"], threshold=1.0
    ).best()
    text = raw.decode(errors="replace") if match is None else str(match)
    if match is None or "\0" in text:
        fault = min(position for char in "\0\ufffd" if (position := text.find(char)) >= 0)
        line = text.count("\n", 0, fault) + 1
        raise GaryeoError(
            gettext(
                "line {line}: the file is binary or damaged, not text. Save it as plain text "
                "in UTF-8, UTF-16 or CP949."
            ).format(line=line)
        )
    return text


def numbered_lines(text: str) -> Lines:
    """`splitlines` would also cut at characters that can stand within a sentence."""
    for number, line in enumerate(_LINE.finditer(text), start=1):
        # Files joined with `cat` keep a byte order mark at the start of each part.
        yield number, line[0].rstrip("\r\n").removeprefix("\ufeff")
