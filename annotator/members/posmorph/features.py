"""Sentences as arrays of numbers, one row a syllable."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from annotator.alignment import Label, align, label_from_json
from annotator.corpus import Analysis
from annotator.examples import Example, windows
from annotator.hangul import decompose, is_syllable
from annotator.members.neural import Tables
from annotator.members.posmorph.labelling import Labeller
from annotator.members.vocabulary import Vocabulary, repeated
from annotator.text import script

NO_LABEL = -1
KIWI_COLUMNS, MECAB_COLUMNS = slice(8, 12), slice(12, 16)

# A word, and Kiwi's and mecab's analyses of it if the tagger reads them.
Reading = tuple[str, tuple[Analysis, ...]]


@dataclass(slots=True)
class Window:
    words: list[str]
    features: NDArray[np.int32]
    # Kiwi's label for each syllable, where the tag set allows it.
    hinted: list[Label | None]
    # The same as label numbers.
    hinted_ids: NDArray[np.int32]
    # Gold label numbers, or NO_LABEL.
    targets: NDArray[np.int32]
    vectors: Tensor | None

    def __len__(self) -> int:
        return len(self.features)


@lru_cache(maxsize=2**12)
def _features(word: str, hints: tuple[Analysis, ...]) -> list[tuple[str, ...]]:
    parts = [_spelling_features(word), *(_hint_features(word, hint) for hint in hints)]
    return [
        tuple([f"{column}:{value}" for column, value in enumerate(chain(*row))])
        for row in zip(*parts, strict=True)
    ]


def _spelling_features(word: str) -> Iterator[tuple[str, ...]]:
    padded, whole = f" {word} ", word if len(word) <= 3 else ""
    for at, char in enumerate(word):
        jamo = decompose(char) if is_syllable(char) else script(char)[:2]
        place = f"{min(at, 2)}{min(len(word) - at - 1, 2)}"
        bigrams = padded[at : at + 2], padded[at + 1 : at + 3]
        yield char, jamo[0], jamo[1], jamo[2:], *bigrams, place, whole


def _hint_features(word: str, hint: Analysis) -> Iterator[tuple[str, ...]]:
    owners = [morpheme for morpheme in hint for _ in morpheme[0]]
    restored = 0
    for label in align(word, hint):
        form, tag = owners[min(restored, len(owners) - 1)]
        restored += len(label.pieces)
        last_tag = label.pieces[-1][1] if label.pieces else ""
        yield str(tuple(label)), f"{tag}{min(len(form), 4)}", last_tag, f"{form}/{tag}"


def _readings(example: Example) -> list[Reading]:
    hints: list[tuple[Analysis, ...]] = [(hint.kiwi[0][0], hint.mecab) for hint in example.hints]
    return list(zip(example.words, hints or [()] * len(example.words), strict=True))


def survey(examples: Sequence[Example], labeller: Labeller) -> dict[str, list]:
    """The features and the labels that a tagger learns from these examples."""
    readings: Counter[Reading] = Counter()
    labels: dict[Label, None] = {}
    for example in examples:
        for reading, gold in zip(_readings(example), example.gold, strict=True):
            readings[reading] += 1
            if gold:
                labels.update(dict.fromkeys(labeller(reading[0], gold)))
    features: Counter[str] = Counter()
    for reading, count in readings.items():
        features.update(list(chain(*_features(*reading))) * min(count, 2))
    return {"features": repeated(features), "labels": list(map(tuple, labels))}


class Reader:
    def __init__(self, tables: Tables, labeller: Labeller) -> None:
        self.features = Vocabulary(tables["features"])
        self.labels = list(map(label_from_json, tables["labels"]))
        self._label_ids = {label: number for number, label in enumerate(self.labels)}
        self._tags, self._labeller = frozenset(tables["tags"]), labeller
        self._encode_word = lru_cache(maxsize=2**15)(self._encode_word_once)

    def windows(self, example: Example) -> Iterator[Window]:
        readings, start = _readings(example), 0
        for window in windows(example.words):
            words = example.words[window]
            encoded = [self._encode_word(*reading) for reading in readings[window]]
            hinted = [label for _, labels in encoded for label in labels]
            targets = [
                label
                for word, analysis in zip(words, example.gold[window], strict=False)
                for label in (self._labeller(word, analysis) if analysis else [None] * len(word))
            ]
            features = np.concatenate([rows for rows, _ in encoded])
            syllables = slice(start, start := start + len(features))
            vectors = None if example.vectors is None else example.vectors[syllables]
            yield Window(
                words, features, hinted, self._number(hinted), self._number(targets), vectors
            )

    def _number(self, labels: list[Label | None]) -> NDArray[np.int32]:
        numbers = [self._label_ids.get(label, NO_LABEL) if label else NO_LABEL for label in labels]
        return np.array(numbers, dtype=np.int32)

    def _encode_word_once(
        self, word: str, hints: tuple[Analysis, ...]
    ) -> tuple[NDArray[np.int32], Sequence[Label | None]]:
        rows = np.array(list(map(self.features.numbers, _features(word, hints))), np.int32)
        usable = hints and all(tag in self._tags for _, tag in hints[0])
        return rows, self._labeller(word, hints[0]) if usable else [None] * len(word)
