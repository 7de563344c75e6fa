"""Dividing documents into train, dev and test."""

from collections import Counter
from collections.abc import Mapping

from django.utils.translation import gettext as _

from annotator.errors import GaryeoError

WHOLE = "corpus"


def shares_of(dev_percent: int, test_percent: int) -> dict[str, int]:
    if dev_percent + test_percent >= 100:
        raise GaryeoError(_("Dev and test must leave something for train."))
    shares = {"train": 100 - dev_percent - test_percent, "dev": dev_percent, "test": test_percent}
    wanted = {split: share for split, share in shares.items() if share}
    return wanted if len(wanted) > 1 else {WHOLE: 100}


def require_enough(documents: int, shares: Mapping[str, int]) -> None:
    if documents < len(shares):
        message = _(
            "Splits are by document, so these need {count} documents with finished sentences."
        )
        raise GaryeoError(message.format(count=len(shares)))


def divide(
    sizes: Mapping[int, int], shares: Mapping[str, int], earlier: Mapping[int, str]
) -> dict[int, str]:
    """Each document's split. One that had a split keeps it, so that test never leaks into train."""
    require_enough(len(sizes), shares)
    splits = {id: split for id, split in earlier.items() if id in sizes}
    if len(shares.keys() - set(splits.values())) > len(sizes) - len(splits):
        splits = {}
    total = sum(sizes.values())
    missing = Counter({split: total * share // 100 for split, share in shares.items()})
    for id, split in splits.items():
        missing[split] -= sizes[id]
    waiting = sorted(sizes.keys() - splits.keys(), key=lambda id: (sizes[id], id))
    empty = [split for split in shares if split not in splits.values()]
    while waiting:
        split = max(empty if len(waiting) == len(empty) else shares, key=missing.__getitem__)
        splits[id := waiting.pop()] = split
        missing[split] -= sizes[id]
        empty = [other for other in empty if other != split]
    return splits
