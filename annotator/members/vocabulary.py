from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

UNKNOWN = 0


class Vocabulary:
    """Numbers for symbols, from 1. Its length counts UNKNOWN too."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = ["", *symbols]
        self._numbers = {symbol: number for number, symbol in enumerate(symbols, start=1)}

    def __len__(self) -> int:
        return len(self.symbols)

    def __contains__(self, symbol: str) -> bool:
        return symbol in self._numbers

    def numbers(self, symbols: Iterable[str]) -> list[int]:
        return list(map(self._numbers.get, symbols, repeat(UNKNOWN)))


def repeated(counts: Counter[str]) -> list[str]:
    """Symbols seen once stand in for unseen ones, so that UNKNOWN is trained too."""
    return [symbol for symbol, count in counts.items() if count > 1]
