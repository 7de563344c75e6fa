from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from annotator import formats, tagsets
from annotator.commands import terminal
from annotator.conventions import HA_PAST_SPELLINGS, Conventions
from annotator.corpus import Proposer, Sentence
from annotator.errors import GaryeoError
from annotator.progress import batches
from annotator.rules import DEFAULT_THRESHOLD, MAX_THRESHOLD, Rules

if TYPE_CHECKING:
    from annotator.committee import Committee

_BATCH_SENTENCES = 500


@click.command()
@click.argument("raw", type=terminal.INPUT_FILE)
@click.option("--model", type=terminal.MODEL_FOLDER, help="Default: the cold start from Kiwi.")
@click.option("--lines", is_flag=True, help="Take each line as one sentence.")
@click.option("--column", default="", help="A table's text column, by name or number.")
@click.option("--plain-text", is_flag=True, help="Take RAW as running text, not a table.")
@click.option("--to", "format", type=terminal.OUTPUT_FORMAT, default="jsonl", show_default=True)
@click.option(
    "--threshold",
    type=terminal.Number(0, MAX_THRESHOLD),
    help=f"The relative threshold. Default: {DEFAULT_THRESHOLD:g}, or off with --budget.",
)
@click.option(
    "--budget",
    type=terminal.Number(0, 100, min_open=True, max_open=True),
    metavar="PERCENT",
    help="Leave at most this share of eojeols wrong, with 95% certainty.",
)
@click.option(
    "--calibration",
    type=terminal.INPUT_FILE,
    metavar="GOLD",
    help="A random sample of RAW, checked in full and not trained on.",
)
@click.option("--tagset", type=click.Choice(tagsets.BUILT_IN), help="For the cold start.")
@click.option("--ha-past", type=click.Choice(HA_PAST_SPELLINGS), help="For the cold start.")
@terminal.writing_options
def tag(
    raw: Path,
    model: Path | None,
    lines: bool,
    column: str,
    plain_text: bool,
    threshold: float | None,
    budget: float | None,
    calibration: Path | None,
    tagset: str | None,
    ha_past: str | None,
    **writing: Any,
) -> None:
    """Analyse the text of RAW, and mark the eojeols that need review."""
    if (budget is None) != (calibration is None) or (budget and not model):
        raise click.UsageError("--budget, --calibration and --model go together.")
    if model and (tagset or ha_past):
        raise click.UsageError("A model has its own tag set and spelling.")
    destination = terminal.Destination(**writing)
    reading = {"sentence_per_line": lines, "text_column": column, "plain_text": plain_text}
    files = terminal.documents_of(raw, False, **reading)
    # Before the models load, so that a bad file is refused at once.
    first = next(files)

    from annotator import model_folder
    from annotator.kiwi.cold_start import ColdStart

    conventions = Conventions(tagsets.built_in(tagset or "sejong"), ha_past or Conventions.ha_past)
    committee = model_folder.load(model) if model else None
    proposer: Proposer = committee or ColdStart(conventions)
    rules = Rules() if threshold is None else Rules(threshold=threshold)
    if committee and budget and calibration:
        rules = Rules(False, threshold, _certified_confidence(committee, calibration, budget / 100))

    def tagged(document: formats.Document, file: formats.CorpusFile) -> Iterator[Sentence]:
        with terminal.progress_bars() as progress:
            for batch in batches(document.sentences, _BATCH_SENTENCES):
                progress("Tagging", file.position, file.size)
                for sentence, eojeols in zip(batch, proposer.propose(batch), strict=True):
                    for eojeol in eojeols:
                        rules.apply(eojeol)
                    yield replace(sentence, eojeols=eojeols)

    name = (committee.conventions if committee else conventions).tagset.name
    destination.write(
        replace(document, sentences=tagged(document, file), tagset=name)
        for document, file in chain([first], files)
    )


def _certified_confidence(committee: "Committee", gold: Path, budget: float) -> float:
    from annotator.budget import CERTAINTY, certify, eojeols_missing
    from annotator.evaluation import outcomes

    sentences = terminal.read_gold(gold)
    if not all(eojeol.checked for sentence in sentences for eojeol in sentence.eojeols):
        raise GaryeoError(f"{gold}: calibration sentences must be checked in full.")
    learned = sum(map(committee.has_learned, sentences))
    # Real text repeats a few short sentences; a training file repeats them all.
    if learned > 0.2 * len(sentences):
        raise GaryeoError(
            f"{gold}: the model was trained on {learned:,} of these {len(sentences):,} "
            "sentences, so they cannot show its errors."
        )
    with terminal.progress_bars() as progress:
        sample = outcomes(committee, sentences, progress)
    certificate = certify(sample, budget)
    if certificate is None:
        checked = sum(map(len, sample))
        raise GaryeoError(
            f"{gold}: {checked:,} eojeols are too few to certify {100 * budget:g}%. It takes at "
            f"least {eojeols_missing(checked, budget):,} more, and more still to save much review."
        )
    terminal.warn(
        f"Accepting confidence above {certificate.confidence:.6f}: at most {100 * budget:g}% of "
        f"all eojeols are wrong, with {CERTAINTY:.0%} certainty, if {gold} is a random sample of "
        f"this text. In it, {certificate.errors / certificate.eojeols:.2%} of all eojeols and "
        f"{certificate.errors / max(certificate.accepted, 1):.2%} of the auto-accepted are wrong."
    )
    return certificate.confidence
