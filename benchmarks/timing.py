"""Clocks and summaries."""

import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median, quantiles


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def spread(times: Sequence[float]) -> str:
    p95 = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {1000 * median(times):.1f} ms, p95 {1000 * p95:.1f} ms"


def watch_memory(process_id: int) -> Callable[[], int]:
    """Gives the most megabytes that the process has held since this call. Linux only."""
    folder = Path(f"/proc/{process_id}")
    (folder / "clear_refs").write_text("5")
    return lambda: int(re.findall(r"VmHWM:\s*(\d+)", (folder / "status").read_text())[0]) // 1024
