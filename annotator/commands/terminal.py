"""Files, warnings and progress bars, as every command handles them."""

import math
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from annotator import formats
from annotator.conventions import Conventions, Survey
from annotator.corpus import Sentence
from annotator.errors import GaryeoError, Problem
from annotator.formats.sejong import DEFAULT_STEM
from annotator.limits import MAX_FILE_BYTES
from annotator.notation import UNTAGGED
from annotator.progress import Progress

INPUT_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
MODEL_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUTPUT_FORMAT = click.Choice(formats.OUTPUT_FORMATS)
out_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Default: standard output."
)

_WARNINGS_SHOWN = 20


class Number(click.FloatRange):
    """click's range lets "nan" through, which would pass every threshold."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail("is not a number.", param, ctx) if math.isnan(number) else number


def warn(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except GaryeoError as error:
        raise GaryeoError(f"{path}: {error}") from error


def open_corpus(path: Path, sentence_per_line: bool = False) -> formats.CorpusFile:
    with naming(path), click.open_file(path, "rb") as file:
        return formats.CorpusFile(file.read(MAX_FILE_BYTES + 1), sentence_per_line)


def sentences_of(path: Path, file: formats.CorpusFile, analysed: bool) -> Iterator[Sentence]:
    """The readable sentences. The others are reported, and skipped."""
    read = skipped = 0
    with naming(path):
        for item in file.analysed() if analysed else file.texts():
            if isinstance(item, Problem):
                skipped += 1
                if skipped <= _WARNINGS_SHOWN:
                    warn(f"{path}: {item}")
            else:
                read += 1
                yield item
        if not read:
            raise GaryeoError("no sentence could be read.")
    if skipped:
        warn(f"{path}: skipped {skipped:,} of {read + skipped:,} sentences.")


def read_gold(path: Path) -> list[Sentence]:
    sentences = list(sentences_of(path, open_corpus(path), analysed=True))
    checked = [eojeol.checked for sentence in sentences for eojeol in sentence.eojeols]
    if not any(checked):
        raise GaryeoError(f"{path}: this holds a model's proposals, not gold.")
    if not all(checked):
        warn(f"{path}: {checked.count(False):,} eojeols are a model's proposals and do not count.")
    return sentences


def conventions_of(files: dict[Path, list[Sentence]]) -> Conventions:
    survey = Survey(chain(*files.values()))
    if UNTAGGED in survey.tags:
        raise GaryeoError(f"The gold has untagged morphemes, marked {UNTAGGED}.")
    conventions = survey.conventions()
    for path, sentences in files.items():
        own = Survey(sentences).conventions().tagset
        if own.name != conventions.tagset.name:
            warn(f"{path} has {own.title} tags. Mixed conventions make a worse model.")
    if unknown := sorted(survey.tags.keys() - conventions.tagset.tags.keys()):
        warn(f"Adding to the {conventions.tagset.title} tags: {', '.join(unknown)}.")
    return replace(conventions, tagset=conventions.tagset.extended(unknown))


def write_sentences(sentences: Iterable[Sentence], format: str, out: Path | None) -> None:
    # Sejong's readers expect the ids to start with the file's name.
    stem = out.stem if out and re.fullmatch("[A-Za-z0-9]{8}", out.stem) else DEFAULT_STEM
    pending = 0

    def counted() -> Iterator[Sentence]:
        nonlocal pending
        for sentence in sentences:
            pending += sum(eojeol.review for eojeol in sentence.eojeols)
            yield sentence

    write_bytes(formats.write(counted(), format, stem), out)
    if pending and format != "jsonl":
        warn(f"{pending:,} eojeols need review. {format} cannot mark them; jsonl does.")


def require_folder(file: Path) -> None:
    if not file.parent.is_dir():
        raise GaryeoError(f"The folder {file.parent} does not exist.")


def write_bytes(chunks: Iterable[bytes], out: Path | None) -> None:
    """A file is replaced only once its successor is whole."""
    if out is None or str(out) == "-" or (out.exists() and not out.is_file()):
        with click.open_file(out or "-", "wb") as stream:
            stream.writelines(chunks)
        return
    out = out.resolve()
    require_folder(out)
    partial = out.with_name(f".{out.name}.{os.getpid()}")
    try:
        partial.touch(out.stat().st_mode if out.exists() else 0o666)
        with partial.open("wb") as file:
            file.writelines(chunks)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar after another, on standard error. In a log they are redrawn rarely."""
    bars: list[tqdm[Any]] = []

    def report(phase: str, done: int, total: int) -> None:
        if not bars or bars[0].desc != phase:
            close()
            bars.append(tqdm(desc=phase, unit="", mininterval=0.2 if sys.stderr.isatty() else 30))
        bars[0].total = total
        bars[0].update(done - bars[0].n)

    def close() -> None:
        while bars:
            bars.pop().close()

    try:
        yield report
    finally:
        close()
