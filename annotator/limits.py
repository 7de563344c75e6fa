"""Sizes past which input is refused. docs/formats.md states them for users."""

MAX_FILE_BYTES = 256 * 2**20
MAX_SENTENCE_CHARACTERS = 20_000
MAX_EOJEOL_CHARACTERS = 500
# Restoring contractions lengthens an eojeol, so its analysis gets more room than its surface.
MAX_ANALYSIS_CHARACTERS = 2 * MAX_EOJEOL_CHARACTERS
