from collections.abc import Sequence
from dataclasses import dataclass

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from annotator.members.posmorph.features import NO_LABEL, UNKNOWN, Window


@dataclass(slots=True)
class Batch:
    features: Tensor
    lengths: Tensor
    has_hint: Tensor
    hinted_ids: Tensor
    targets: Tensor
    vectors: Tensor | None


def collate(windows: Sequence[Window], device: torch.device) -> Batch:
    def padded(arrays: Sequence[NDArray | Tensor | list[bool]], padding: int) -> Tensor:
        rows = [torch.as_tensor(array) for array in arrays]
        return pad_sequence(rows, batch_first=True, padding_value=padding).to(device)

    vectors = [window.vectors for window in windows if window.vectors is not None]
    return Batch(
        padded([window.features for window in windows], UNKNOWN).long(),
        torch.tensor([len(window.features) for window in windows], device=device),
        padded([[label is not None for label in window.hinted] for window in windows], False),
        padded([window.hinted_ids for window in windows], NO_LABEL).long(),
        padded([window.targets for window in windows], NO_LABEL).long(),
        padded(vectors, 0).float() if vectors else None,
    )
