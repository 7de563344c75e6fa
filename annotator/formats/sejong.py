"""The written layout of the Sejong corpus. It looks like XML and is not, so it is read by line."""

import codecs
import re
from collections.abc import Iterable, Iterator
from functools import partial
from html import escape

from annotator.corpus import Analysis, Eojeol, Sentence
from annotator.errors import GaryeoError, Problem, quote
from annotator.formats.decoding import Lines
from annotator.formats.rows import Block, LineError, Row, build_sentence, columns
from annotator.hangul import FINAL_OF_LETTER
from annotator.notation import format_analysis, parse_analysis
from annotator.translation import gettext

SIGNATURE = re.compile(r"<!DOCTYPE tei\.2.*|<tei\.2>\s*|\w{8}-\d{8}\t[^\t]+\t.+")
DEFAULT_STEM = "BTGY0001"

_SENTENCE_ELEMENTS = ("p", "head", "l")
_SOURCE_ELEMENTS = ("date", "page")
_MARKUP = re.compile(r"<(/?)([A-Za-z][\w.]*)[^<>]*>")
_SENSE_NUMBER = re.compile(r".__\d\d$")


def read(lines: Lines) -> Iterator[Sentence | Problem]:
    element = "p"
    is_open = False
    block: Block = []
    for number, line in _body(lines):
        markup = _MARKUP.match(line)
        if not markup:
            block.append((number, line))
            continue
        closes, name = bool(markup[1]), markup[2]
        if name in _SENTENCE_ELEMENTS and markup.end() < len(line):
            yield Problem(number, gettext("the text on this line is not analysed"))
        # Dates and the like may sit inside a sentence; outside one they stand alone.
        elif name in _SENTENCE_ELEMENTS or not is_open:
            if block:
                yield _read_sentence(block, element)
            block = []
            is_open = name in _SENTENCE_ELEMENTS and not closes
            element = name if not closes and name in _SENTENCE_ELEMENTS + _SOURCE_ELEMENTS else "p"
    if block and is_open:
        yield Problem(
            block[-1][0],
            gettext("the file ends inside <{element}>; it may be cut short").format(
                element=element
            ),
        )
    elif block:
        yield _read_sentence(block, element)


def _body(lines: Lines) -> Lines:
    in_header = False
    for number, line in lines:
        line = line.strip(" \r").lstrip("\t")
        if line.startswith(("<!DOCTYPE", "<teiHeader")):
            in_header = True
        elif line.startswith(("</teiHeader", "<text")):
            in_header = False
        elif line.strip() and not in_header:
            yield number, line.rstrip() if line.startswith("<") else line


def _read_sentence(block: Block, element: str) -> Sentence | Problem:
    try:
        cells = [(number, columns(number, line, 3)) for number, line in block]
    except LineError as error:
        return Problem(error.line, str(error))
    rows = [Row(n, surface, partial(_parse, text, surface)) for n, (_, surface, text) in cells]
    sentence = build_sentence(rows, source_id=cells[0][1][0])
    if isinstance(sentence, Sentence) and element != "p":
        sentence.metadata["element"] = element
    return sentence


def _parse(notation: str, surface: str) -> Analysis:
    analysis = parse_analysis(notation, surface)
    for form, _ in analysis:
        if _SENSE_NUMBER.search(form) and "__" not in surface:
            raise GaryeoError(
                gettext("{form} has a sense number, which Garyeo cannot store").format(
                    form=quote(form)
                )
            )
    return analysis


def write(
    sentences: Iterable[Sentence], stem: str = DEFAULT_STEM, title: str = ""
) -> Iterator[bytes]:
    """`stem` is the eight-character file name that every eojeol's id starts with."""
    yield codecs.BOM_UTF16_LE
    yield _encode(_HEADER.format(stem=stem, title=escape(" ".join(title.split()) or stem)))
    count = 0
    for sentence in sentences:
        rows = "".join(
            f"{stem}-{number:08d}\t{eojeol.surface}\t{_notation(eojeol)}\n"
            for number, eojeol in enumerate(sentence.eojeols, start=count + 1)
        )
        count += len(sentence.eojeols)
        element = sentence.metadata.get("element")
        if element in _SOURCE_ELEMENTS:
            yield _encode(f"<source>\n<{element}>\n{rows}</{element}>\n</source>\n")
        else:
            element = element if element in _SENTENCE_ELEMENTS else "p"
            yield _encode(f"<{element}>\n{rows}</{element}>\n")
    yield _encode("</body>\n</text>\n</group>\n</text>\n</tei.2>\n")


def _notation(eojeol: Eojeol) -> str:
    """An ending's lone consonant is a final jamo here; a letter in the text stays as typed."""
    return format_analysis(
        tuple(
            (FINAL_OF_LETTER[form[0]] + form[1:], tag)
            if form[0] in FINAL_OF_LETTER and form[0] not in eojeol.surface
            else (form, tag)
            for form, tag in eojeol.analysis
        )
    )


def _encode(text: str) -> bytes:
    return text.replace("\n", "\r\n").encode("utf-16-le")


_HEADER = """\
<!DOCTYPE tei.2 SYSTEM "c:\\sgml\\dtd\\tei2.dtd" [
\t<!ENTITY % TEI.corpus "INCLUDE">
\t<!ENTITY % TEI.extensions.ent SYSTEM "sejong1.ent">
\t<!ENTITY % TEI.extensions.dtd SYSTEM "sejong1.dtd">
]>

<tei.2>
<teiHeader>
\t<fileDesc>
\t\t<titleStmt>
\t\t\t<title>{title}</title>
\t\t</titleStmt>
\t\t<publicationStmt>
\t\t\t<idno>{stem}.txt</idno>
\t\t</publicationStmt>
\t</fileDesc>
\t<encodingDesc>
\t\t<projectDesc>Garyeo</projectDesc>
\t</encodingDesc>
\t<profileDesc>
\t\t<langUsage>
\t\t\t<language id="KO">한국어</language>
\t\t</langUsage>
\t</profileDesc>
\t<revisionDesc>
\t</revisionDesc>
</teiHeader>
<text>
<group>
<text>
<body>
"""
