import gc


def collect_less_often() -> None:
    """For a process that runs models. By default, the collector takes a third of its time, in
    scanning cached tuples that hold no cycles."""
    gc.set_threshold(100_000, 50, 100)
