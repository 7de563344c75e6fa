"""Every benchmark of speed, one after another. Run it on a quiet machine.

python -m benchmarks CORPORA --models FOLDER [--peer COMMAND] [--database URL]
"""

import subprocess
import sys
from pathlib import Path

import click

from benchmarks.corpora import corpora_argument
from benchmarks.models import models_option


@click.command()
@corpora_argument
@models_option
@click.option("--peer", help="A command that measures Label Studio.")
@click.option("--database", help="An empty PostgreSQL database, to measure beside SQLite.")
def main(corpora: Path, models: Path, peer: str | None, database: str | None) -> None:
    runs = [
        ["training"],
        ["tagging", "--models", str(models)],
        ["throughput", *(["--peer", peer] if peer else [])],
        ["scale"],
        *([["scale", "--database", database]] if database else []),
    ]
    # Each has a process of its own, because Django is set up only once in one.
    for name, *options in runs:
        click.echo(f"\n# {name}")
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", corpora, *options], check=True)


if __name__ == "__main__":
    main()
