"""One JSON record a sentence, with ranked candidates. The only format that can mark doubt."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from annotator.corpus import NO_REASON, Candidate, Eojeol, Reason, Sentence
from annotator.errors import GaryeoError, Problem, quote
from annotator.formats.decoding import Lines
from annotator.notation import analysis_from_json
from annotator.text import raw_sentence
from annotator.translation import gettext

SIGNATURE = re.compile(r'\s*\{\s*".*eojeols"\s*:.*')

# In JSON's own terms.
_KINDS: dict[type, str] = {
    str: "string",
    list: "array",
    dict: "object",
    bool: "boolean",
    float: "number",
}
_REASONS = {reason.names[0]: reason for reason in Reason}


def read(lines: Lines) -> Iterator[Sentence | Problem]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            yield _read_sentence(orjson.loads(line), number)
        except orjson.JSONDecodeError as error:
            yield Problem(
                number, gettext("invalid JSON at column {column}").format(column=error.colno)
            )
        except GaryeoError as error:
            yield Problem(number, str(error))


def _field(record: object, key: str, kind: type, default: object = None) -> Any:
    value = record.get(key, default) if isinstance(record, dict) else None
    if type(value) is not kind and not (kind is float and type(value) is int):
        raise GaryeoError(
            gettext("“{key}” must be a JSON {kind}").format(key=key, kind=_KINDS[kind])
        )
    return value


def _read_sentence(record: object, number: int) -> Sentence:
    text = _field(record, "text", str)
    eojeols = [_read_eojeol(eojeol) for eojeol in _field(record, "eojeols", list)]
    source_id, metadata = _field(record, "id", str, ""), _field(record, "metadata", dict, {})
    sentence = Sentence(text, eojeols, source_id, metadata, number)
    if "\0" in text + source_id or b"\\u0000" in orjson.dumps(metadata):
        raise GaryeoError(gettext("the record holds a NUL character"))
    if not eojeols or sentence.surfaces != raw_sentence(text).surfaces:
        raise GaryeoError(gettext("the surfaces do not spell the text"))
    return sentence


def _read_eojeol(record: object) -> Eojeol:
    surface = _field(record, "surface", str)
    candidates = [_read_candidate(candidate) for candidate in _field(record, "candidates", list)]
    if not candidates:
        raise GaryeoError(gettext("{surface} has no candidate").format(surface=quote(surface)))
    review = _field(record, "review", bool, False)
    checked = _field(record, "checked", bool, True) and len(candidates) == 1 and not review
    reasons = NO_REASON
    for name in _field(record, "reasons", list, []):
        reasons |= _REASONS.get(str(name), NO_REASON)
    return Eojeol(surface, candidates, checked, review, reasons)


def _read_candidate(record: object) -> Candidate:
    analysis = analysis_from_json(_field(record, "morphemes", list))
    return Candidate(analysis, float(_field(record, "probability", float, 1.0)))


def write(sentences: Iterable[Sentence]) -> Iterator[bytes]:
    for sentence in sentences:
        record = {"text": sentence.text, "eojeols": list(map(_eojeol_record, sentence.eojeols))}
        optional = {"id": sentence.source_id, "metadata": sentence.metadata}
        extras = {key: value for key, value in optional.items() if value}
        yield orjson.dumps(record | extras, option=orjson.OPT_APPEND_NEWLINE)


def _eojeol_record(eojeol: Eojeol) -> dict[str, Any]:
    return {
        "surface": eojeol.surface,
        "review": eojeol.review,
        "confidence": round(eojeol.confidence, 9),
        "candidates": [
            {"morphemes": candidate.analysis, "probability": round(candidate.probability, 9)}
            for candidate in eojeol.candidates
        ],
        "checked": eojeol.checked,
        "reasons": eojeol.reasons.names,
    }
