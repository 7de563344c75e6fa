from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Self

import torch

from annotator.conventions import Conventions
from annotator.examples import Example, count_sightings
from annotator.members.neural import Neural
from annotator.members.posmorph import training
from annotator.members.posmorph.batching import collate
from annotator.members.posmorph.decoding import Choices, decode
from annotator.members.posmorph.features import NO_LABEL, Reader, Window, survey
from annotator.members.posmorph.labelling import labeller_for
from annotator.members.posmorph.network import Network
from annotator.members.posmorph.settings import PAPER, Settings
from annotator.progress import Progress
from annotator.ranking import Ranking
from annotator.syllable_labels import count_variants

_BATCH_SYLLABLES = 4_000
_LABELS_PER_SYLLABLE = 8
_LEAST_PROBABILITY = 1e-5


class Posmorph(Neural[Settings, Network]):
    settings_class = Settings
    defaults = asdict(Settings())
    presets = PAPER
    reads_hints = True

    def _build(self) -> Network:
        self._reader = Reader(self._tables, labeller_for(self._settings, self._tables["variants"]))
        sizes = len(self._reader.features), len(self._reader.labels), self._tables["vector_size"]
        return Network(self._settings, *sizes)

    @classmethod
    def train(
        cls,
        examples: Sequence[Example],
        conventions: Conventions,
        settings: Mapping[str, float],
        progress: Progress,
    ) -> Self:
        chosen = cls._chosen(settings)
        examples = list(map(cls._visible, examples))
        variants = count_variants(count_sightings(examples)) if chosen.learned_alignment else []
        vectors = [example.vectors for example in examples[:500] if example.vectors is not None]
        tables = {
            **survey(examples, labeller_for(chosen, variants)),
            "tags": list(conventions.tagset.tags),
            "variants": variants,
            "vector_size": vectors[0].shape[1] if vectors else 0,
        }
        member = cls(chosen, tables)
        if member._network.reader is not None:
            member._network.reader.standardise(torch.cat(vectors).float())
        windows = [window for example in examples for window in member._reader.windows(example)]
        checked = [window for window in windows if (window.targets != NO_LABEL).any()]
        training.train(member._network, checked, chosen, progress)
        return member

    @classmethod
    def _visible(cls, example: Example) -> Example:
        hints = example.hints if cls.reads_hints else []
        vectors = example.vectors if cls.reads_vectors else None
        return Example(example.words, hints, vectors, example.gold)

    def rank(self, examples: Sequence[Example]) -> list[Ranking]:
        windows = [w for e in examples for w in self._reader.windows(self._visible(e))]
        ranked = self._batcher.map(self._rank_windows, windows, len, _BATCH_SYLLABLES)
        return [ranking for rankings in ranked for ranking in rankings]

    def _rank_windows(self, windows: list[Window]) -> list[list[Ranking]]:
        fallback_tag = self._tables["tags"][0]
        return [
            [decode(word, list(islice(choices, len(word))), fallback_tag) for word in window.words]
            for window, choices in zip(windows, self._choices(windows), strict=True)
        ]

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
        labels = self._reader.labels
        for hinted, row, weights in zip(window.hinted, numbers, probabilities, strict=False):
            yield [
                (label, weight)
                for number, weight in zip(row, weights, strict=True)
                if weight >= _LEAST_PROBABILITY
                and (label := labels[number] if number < len(labels) else hinted)
            ]


class Plain(Posmorph):
    """Reads only the text. It is less accurate, but does not share Kiwi's errors."""

    defaults = asdict(Settings(seed=1))
    reads_hints = False


class OnEncoder(Plain):
    """Reads a pretrained encoder in place of hints, and so errs in a third way."""

    defaults = asdict(Settings(seed=2, dropout=0.5, learning_rate=0.003))
    reads_vectors = True
