from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from annotator.batching import padded
from annotator.members.posmorph.features import NO_LABEL, Window
from annotator.members.vocabulary import UNKNOWN


@dataclass(slots=True)
class Batch:
    features: Tensor
    lengths: Tensor
    has_hint: Tensor
    hinted_ids: Tensor
    targets: Tensor
    vectors: Tensor | None


def collate(windows: Sequence[Window], device: torch.device) -> Batch:
    pad = partial(padded, device=device)
    vectors = [window.vectors for window in windows if window.vectors is not None]
    return Batch(
        pad([window.features for window in windows], UNKNOWN).long(),
        torch.tensor([len(window.features) for window in windows], device=device),
        pad([[label is not None for label in window.hinted] for window in windows], False),
        pad([window.hinted_ids for window in windows], NO_LABEL).long(),
        pad([window.targets for window in windows], NO_LABEL).long(),
        pad(vectors, 0).float() if vectors else None,
    )
