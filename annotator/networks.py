"""What every torch network here shares: seeding, dropout, the schedule and storage."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

_WEIGHTS = "weights.safetensors"
_global_generator = threading.Lock()


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """For building a network. Layers draw from torch's global generator, which threads share."""
    with _global_generator, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def dropped(states: Tensor, share: float, chance: torch.Generator | None) -> Tensor:
    """Dropout, given a generator. On a CPU this is several times faster than nn.Dropout."""
    if chance is None:
        return states
    draws = torch.rand(states.shape, generator=chance, device=states.device)
    return states * ((draws >= share) / (1 - share)).to(states.dtype)


def one_cycle(step: int, steps: int) -> float:
    """The share of the peak learning rate."""
    done = (step + 0.5) / steps
    return min(done / 0.1, (1 - done) / 0.9)


def save_weights(network: nn.Module, folder: Path) -> None:
    # cuDNN keeps an LSTM's weights in one buffer, which safetensors refuses to save.
    weights = {name: rows.cpu().clone() for name, rows in network.state_dict().items()}
    (folder / _WEIGHTS).write_bytes(safetensors.torch.save(weights))


def load_weights(network: nn.Module, folder: Path) -> None:
    # Read whole: a mapped file cannot be deleted on Windows, and models load from scratch folders.
    network.load_state_dict(safetensors.torch.load((folder / _WEIGHTS).read_bytes()))
