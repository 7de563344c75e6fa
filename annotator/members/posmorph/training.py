import torch
from torch import Tensor

from annotator.members.fitting import fit
from annotator.members.posmorph.batching import Batch, collate
from annotator.members.posmorph.features import KIWI_COLUMNS, MECAB_COLUMNS, NO_LABEL, Window
from annotator.members.posmorph.network import Network
from annotator.members.posmorph.settings import Settings
from annotator.members.vocabulary import UNKNOWN
from annotator.progress import Progress


def train(network: Network, windows: list[Window], settings: Settings, progress: Progress) -> None:
    def loss(chosen: list[Window], chance: torch.Generator) -> Tensor:
        batch = collate(chosen, chance.device)
        _drop_features(batch, settings, chance)
        return _loss(network(batch, chance), batch)

    fit(network, windows, len, loss, _scheduled(windows, settings), progress)


def _scheduled(windows: list[Window], settings: Settings) -> Settings:
    syllables = sum(map(len, windows))
    # More gold needs fewer passes, and so does a tagger that starts from hints.
    has_hints = windows[0].features.shape[1] > KIWI_COLUMNS.start
    epochs = round(min((330 if has_hints else 480) / syllables**0.3, 40))
    # A little gold needs small batches to get enough steps. Much gold needs large ones, because
    # every step updates the whole embedding table, which grows with the gold.
    tokens = min(max(syllables // 16, 64), max(800, syllables // 250), 8_000)
    return settings.completed(epochs, tokens)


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
