"""Cuts a long run of items into lists."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Gives the items in lists of at most `size`."""
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])
