from collections.abc import Sequence


def by_length(lengths: Sequence[float], rows: int) -> list[list[int]]:
    """Group indexes so that each group, padded to its longest, has about so many rows."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not groups or (len(groups[-1]) + 1) * lengths[index] > rows:
            groups.append([])
        groups[-1].append(index)
    return groups
