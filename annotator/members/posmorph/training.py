import random

import torch
from torch import Tensor

from annotator.batching import by_length
from annotator.devices import loss_scaler, mixed_precision
from annotator.members.posmorph.batching import Batch, collate
from annotator.members.posmorph.features import (
    KIWI_COLUMNS,
    MECAB_COLUMNS,
    NO_LABEL,
    UNKNOWN,
    Window,
)
from annotator.members.posmorph.network import Network
from annotator.members.posmorph.settings import Settings
from annotator.networks import one_cycle
from annotator.progress import Progress

_PHASE = "Training the tagger"


def fit(
    network: Network,
    windows: list[Window],
    settings: Settings,
    device: torch.device,
    progress: Progress,
) -> None:
    plan = _plan(windows, settings)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    scaler, chance = loss_scaler(device), torch.Generator(device).manual_seed(settings.seed)
    network.train()
    for step, group in enumerate(plan):
        progress(_PHASE, step, len(plan))
        optimizer.param_groups[0]["lr"] = settings.learning_rate * one_cycle(step, len(plan))
        batch = collate([windows[index] for index in group], device)
        _drop_features(batch, settings, chance)
        with mixed_precision(device):
            scores = network(batch, chance)
        optimizer.zero_grad()
        torch.autograd.backward(scaler.scale(_loss(scores, batch)))
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        scaler.step(optimizer)
        scaler.update()
    optimizer.zero_grad()
    network.eval()
    progress(_PHASE, len(plan), len(plan))


def _plan(windows: list[Window], settings: Settings) -> list[list[int]]:
    """Every batch of the whole run, in order."""
    syllables = sum(len(window.features) for window in windows)
    # More gold needs fewer passes, and so does a tagger that starts from hints.
    has_hints = windows[0].features.shape[1] > KIWI_COLUMNS.start
    epochs = settings.epochs or round(min((330 if has_hints else 480) / syllables**0.3, 40))
    # A little gold needs small batches to get enough steps. Much gold needs large ones, because
    # every step updates the whole embedding table, which grows with the gold.
    fitting = min(max(syllables // 16, 64), max(800, syllables // 250), 8_000)
    batch_syllables = settings.batch_syllables or fitting
    shuffler = random.Random(settings.seed)
    plan = []
    for _ in range(epochs):
        lengths = [len(window.features) + 4 * shuffler.random() for window in windows]
        groups = by_length(lengths, batch_syllables)
        shuffler.shuffle(groups)
        plan += groups
    return plan


def _drop_features(batch: Batch, settings: Settings, chance: torch.Generator) -> None:
    """Hide single features, and a whole analyzer in some sentences, so that none is relied on."""

    def draw(share: float, *shape: int) -> Tensor:
        return torch.rand(shape, generator=chance, device=chance.device) < share

    hidden = draw(settings.feature_dropout, *batch.features.shape)
    without_kiwi, without_mecab = draw(settings.hint_dropout, 2, len(batch.features), 1, 1)
    hidden[..., KIWI_COLUMNS] |= without_kiwi
    hidden[..., MECAB_COLUMNS] |= without_mecab
    batch.features.masked_fill_(hidden, UNKNOWN)
    batch.has_hint &= ~without_kiwi[..., 0]


def _loss(scores: Tensor, batch: Batch) -> Tensor:
    """A label is right whether the network names it or takes it from Kiwi."""
    named = scores.gather(-1, batch.targets.clamp(min=0)[..., None])[..., 0]
    from_hint = scores[..., -1] - 1e4 * (batch.hinted_ids != batch.targets)
    checked = batch.targets != NO_LABEL
    return -(torch.logaddexp(named, from_hint) * checked).sum() / checked.sum()
