"""Pairing the members of two lists, by keys that get looser."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

Offer = TypeVar("Offer")
Want = TypeVar("Want")


def pair(
    offered: Sequence[Offer],
    wanting: Sequence[Want],
    *keys: tuple[Callable[[Offer], Hashable], Callable[[Want], Hashable]],
) -> list[Offer | None]:
    """Give each of `wanting` one of `offered`, or None, by each pair of keys in turn."""
    found: list[Offer | None] = [None] * len(wanting)
    left: Iterable[Offer] = offered
    open_places: Iterable[int] = range(len(wanting))
    for key_of_offered, key_of_wanting in keys:
        pool: dict[Hashable, deque[Offer]] = defaultdict(deque)
        for item in left:
            pool[key_of_offered(item)].append(item)
        for n in open_places:
            if queue := pool.get(key_of_wanting(wanting[n])):
                found[n] = queue.popleft()
        left = [item for queue in pool.values() for item in queue]
        open_places = [n for n in open_places if found[n] is None]
    return found
