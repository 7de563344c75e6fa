from pathlib import Path
from typing import Any

import click

from annotator.commands import terminal


@click.command()
@click.argument("file", type=terminal.INPUT_FILE)
@click.option("--to", "format", type=terminal.OUTPUT_FORMAT, required=True)
@terminal.writing_options
def convert(file: Path, **writing: Any) -> None:
    """Write an analysed FILE, or a zip of them, in another format."""
    destination = terminal.Destination(**writing)
    destination.write(document for document, _ in terminal.documents_of(file, analysed=True))
