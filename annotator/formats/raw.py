"""Unanalysed text. A line break always ends a sentence."""

from collections.abc import Iterator

from annotator.corpus import Sentence
from annotator.formats.decoding import Lines
from annotator.splitting import split_sentences
from annotator.text import raw_sentence


def read(lines: Lines, sentence_per_line: bool) -> Iterator[Sentence]:
    for number, line in lines:
        for text in [line.strip()] if sentence_per_line else split_sentences(line):
            sentence = raw_sentence(text, number)
            if sentence.eojeols:
                yield sentence
