from collections.abc import Iterator
from pathlib import Path

import click
import orjson

from annotator import evaluation
from annotator.commands import terminal
from annotator.conventions import Survey
from annotator.evaluation import Scores, TradeOff


@click.command()
@click.argument("gold", type=terminal.INPUT_FILE)
@click.option("--model", type=terminal.MODEL_FOLDER, help="Default: the cold start from Kiwi.")
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@terminal.out_option
def evaluate(gold: Path, model: Path | None, as_json: bool, out: Path | None) -> None:
    """Score a model on GOLD."""
    sentences = terminal.read_gold(gold)
    conventions = Survey(sentences).conventions()

    from annotator import model_folder
    from annotator.kiwi.cold_start import ColdStart

    committee = model_folder.load(model) if model else None
    if committee and committee.conventions.tagset.name != conventions.tagset.name:
        terminal.warn(
            f"The gold looks like {conventions.tagset.title} tags, and the model gives "
            f"{committee.conventions.tagset.title} tags."
        )
    with terminal.progress_bars() as progress:
        scores = evaluation.evaluate(committee or ColdStart(conventions), sentences, progress)
    report = orjson.dumps(scores) if as_json else "\n".join(_report(scores, bool(model))).encode()
    terminal.write_bytes([report, b"\n"], out)


def _report(scores: Scores, is_trained: bool) -> Iterator[str]:
    yield f"Sentences          {scores.sentences:,}"
    yield f"Eojeols            {scores.eojeols:,}"
    yield f"Eojeol accuracy    {scores.accuracy:.2%}"
    yield f"Top-5 recall       {scores.top5_recall:.2%}"
    yield f"Morpheme F1        {scores.morpheme_f1:.2%}"
    yield f"Calibration error  {100 * scores.calibration_error:.2f} points"
    if is_trained:
        yield "\nAgreement and relative-threshold rules"
        yield from _table("Threshold", "g", scores.by_threshold)
        yield "\nConfidence, with the threshold read off this file"
        yield from _table("Above", ".6f", scores.by_confidence)


def _table(heading: str, style: str, rows: list[TradeOff]) -> Iterator[str]:
    yield f"{heading:>9}  Review rate  Residual error  Of auto-accepted"
    for row in rows:
        yield (
            f"{row.threshold:>9{style}}  {row.review_rate:>11.2%}  {row.residual_error:>14.2%}  "
            f"{row.error_among_accepted:>16.2%}"
        )
