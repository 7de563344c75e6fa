from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any, Self

import orjson
import torch

from annotator.batching import by_length
from annotator.conventions import Conventions
from annotator.devices import best_device
from annotator.examples import Example
from annotator.members.base import Member
from annotator.members.posmorph.batching import collate
from annotator.members.posmorph.decoding import Choices, decode
from annotator.members.posmorph.features import NO_LABEL, Vocabulary, Window
from annotator.members.posmorph.network import Network
from annotator.members.posmorph.settings import Settings
from annotator.members.posmorph.training import fit
from annotator.networks import load_weights, save_weights, seeded
from annotator.progress import Progress
from annotator.ranking import Ranking

_DESCRIPTION = "tagger.json"
_BATCH_SYLLABLES = 4_000
_LABELS_PER_SYLLABLE = 8
_LEAST_PROBABILITY = 1e-5


class Posmorph(Member):
    defaults = asdict(Settings())
    reads_hints = True

    def __init__(self, settings: Settings, vocabulary: Vocabulary, vector_size: int) -> None:
        self._settings, self._vocabulary, self._vector_size = settings, vocabulary, vector_size
        self._device = best_device()
        sizes = len(vocabulary.features), len(vocabulary.labels), vector_size
        with seeded(settings.seed):
            self._network = Network(settings, *sizes).to(self._device).eval()

    @classmethod
    def train(
        cls,
        examples: Sequence[Example],
        conventions: Conventions,
        settings: Mapping[str, Any],
        progress: Progress,
    ) -> Self:
        chosen = Settings(**{**cls.defaults, **settings})
        examples = list(map(cls._visible, examples))
        vocabulary = Vocabulary.build(examples, list(conventions.tagset.tags))
        windows = [
            window
            for example in examples
            for window in vocabulary.windows(example)
            if (window.targets != NO_LABEL).any()
        ]
        vectors = [window.vectors for window in windows[:500] if window.vectors is not None]
        member = cls(chosen, vocabulary, vectors[0].shape[1] if vectors else 0)
        if member._network.reader is not None:
            member._network.reader.standardise(torch.cat(vectors).float())
        fit(member._network, windows, chosen, member._device, progress)
        return member

    @classmethod
    def _visible(cls, example: Example) -> Example:
        hints = example.hints if cls.reads_hints else []
        vectors = example.vectors if cls.reads_vectors else None
        return Example(example.words, hints, vectors, example.gold)

    def rank(self, examples: Sequence[Example]) -> list[Ranking]:
        windows = [w for e in examples for w in self._vocabulary.windows(self._visible(e))]
        ranked: list[list[Ranking]] = [[] for _ in windows]
        for group in by_length([len(window.features) for window in windows], _BATCH_SYLLABLES):
            batch = [windows[index] for index in group]
            for index, choices in zip(group, self._choices(batch), strict=True):
                ranked[index] = [
                    decode(word, list(islice(choices, len(word))), self._vocabulary.tags[0])
                    for word in windows[index].words
                ]
        return [ranking for rankings in ranked for ranking in rankings]

    @torch.inference_mode()
    def _choices(self, windows: list[Window]) -> Iterator[Iterator[Choices]]:
        """For each window, the likely labels of each syllable."""
        batch = collate(windows, self._device)
        # In full precision, so that a threshold found on one machine holds on another.
        probabilities = self._network(batch).exp()
        # Where Kiwi's label is one of ours, the two ways of giving it count as one.
        known = batch.hinted_ids != NO_LABEL
        moved = probabilities[..., -1] * known
        probabilities.scatter_add_(-1, batch.hinted_ids.clamp(min=0)[..., None], moved[..., None])
        probabilities[..., -1] -= moved
        top = probabilities.topk(min(_LABELS_PER_SYLLABLE, probabilities.shape[-1]))
        return map(self._label_choices, windows, top.indices.tolist(), top.values.tolist())

    def _label_choices(
        self, window: Window, numbers: list[list[int]], probabilities: list[list[float]]
    ) -> Iterator[Choices]:
        labels = self._vocabulary.labels
        for hinted, row, weights in zip(window.hinted, numbers, probabilities, strict=False):
            yield [
                (label, weight)
                for number, weight in zip(row, weights, strict=True)
                if weight >= _LEAST_PROBABILITY
                and (label := labels[number] if number < len(labels) else hinted)
            ]

    def save(self, folder: Path) -> None:
        description = {
            "settings": self._settings,
            "vocabulary": self._vocabulary.to_json(),
            "vector_size": self._vector_size,
        }
        (folder / _DESCRIPTION).write_bytes(orjson.dumps(description))
        save_weights(self._network, folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = orjson.loads((folder / _DESCRIPTION).read_bytes())
        vocabulary = Vocabulary.from_json(stored["vocabulary"])
        member = cls(Settings(**stored["settings"]), vocabulary, stored["vector_size"])
        load_weights(member._network, folder)
        return member


class Plain(Posmorph):
    """Reads only the text. It is less accurate, but does not share Kiwi's errors."""

    defaults = asdict(Settings(seed=1))
    reads_hints = False


class OnEncoder(Plain):
    """Reads a pretrained encoder in place of hints, and so errs in a third way."""

    defaults = asdict(Settings(seed=2, dropout=0.5, learning_rate=0.003))
    reads_vectors = True
