"""How long work tells where it is."""

from collections.abc import Callable

# Called with the stage in words, how much of it is done, and its total if that is known.
# It may raise to stop the work, which then leaves nothing behind.
Progress = Callable[[str, int, int | None], None]


def quietly(stage: str, done: int, total: int | None) -> None:
    """For work that no one watches."""
