from pathlib import Path

import click

from annotator.commands import terminal


@click.command()
@click.argument("file", type=terminal.INPUT_FILE)
@click.option("--to", "format", type=terminal.OUTPUT_FORMAT, required=True)
@terminal.out_option
def convert(file: Path, format: str, out: Path | None) -> None:
    """Write an analysed FILE in another format."""
    sentences = terminal.sentences_of(file, terminal.open_corpus(file), analysed=True)
    terminal.write_sentences(sentences, format, out)
