"""Gathering items of different sizes into batches."""

from collections.abc import Callable, Iterable, Iterator


def batched[Item](
    items: Iterable[Item], size: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """In order, as many together as fit in the limit. A larger item goes alone."""
    batch: list[Item] = []
    filled = 0
    for item in items:
        if batch and filled + size(item) > limit:
            yield batch
            batch, filled = [], 0
        batch.append(item)
        filled += size(item)
    if batch:
        yield batch
