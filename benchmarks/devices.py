"""Whether each member trains and tags on a GPU, and gives the same there as on the CPU.

python -m benchmarks.devices CORPORA --models FOLDER [--member NAME] [-- OPTIONS OF TRAIN]
"""

from pathlib import Path

import click
import orjson
import torch

from benchmarks.corpora import FILES, corpora_argument
from benchmarks.models import garyeo, members_option, models_option


@click.command()
@corpora_argument
@models_option
@members_option
@click.argument("options", nargs=-1)
def main(corpora: Path, models: Path, members: list[str], options: list[str]) -> None:
    if not torch.cuda.is_available():
        raise click.ClickException("There is no GPU.")
    gold, text = (corpora / file for file in FILES["klue"])
    click.echo("| Member | Training | Tagging, GPU | CPU | Same analysis | Largest difference |")
    for name in members:
        folder = models / f"gpu-{name}"
        chosen = "--members", name, "--no-kiwi", "--profile", "standard", *options
        training = garyeo("train", gold, "--out", folder, *chosen)
        tag, outputs = (
            ("tag", text, "--model", folder, "--out"),
            [models / f"{name}.{kind}.jsonl" for kind in ("gpu", "cpu")],
        )
        seconds = garyeo(*tag, outputs[0]), garyeo(*tag, outputs[1], CUDA_VISIBLE_DEVICES="")
        pairs = list(zip(*map(_best_candidates, outputs), strict=True))
        same = sum(gpu["morphemes"] == cpu["morphemes"] for gpu, cpu in pairs)
        difference = max(abs(gpu["probability"] - cpu["probability"]) for gpu, cpu in pairs)
        click.echo(
            f"| {name} | {training:.0f} s | {seconds[0]:.1f} s | {seconds[1]:.1f} s | "
            f"{same:,} of {len(pairs):,} | {difference:.6f} |"
        )


def _best_candidates(path: Path) -> list[dict]:
    sentences = map(orjson.loads, path.read_bytes().splitlines())
    return [eojeol["candidates"][0] for sentence in sentences for eojeol in sentence["eojeols"]]


if __name__ == "__main__":
    main()
