"""Shows the progress of long work on the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Never

from tqdm import tqdm

from gazetteer.datasets.progress import Progress

SECONDS_BETWEEN_LOGGED_BARS = 3

tqdm.monitor_interval = 0  # It would leave a thread running in a server that is about to fork.


@contextmanager
def progress_bar(title: str = "") -> Iterator[Progress]:
    """Shows a bar for each stage. In a log, only slow stages get one, and it is seldom redrawn."""
    style: dict[str, Any] = {"leave": False}
    if not sys.stderr.isatty():
        style = {"delay": SECONDS_BETWEEN_LOGGED_BARS, "mininterval": SECONDS_BETWEEN_LOGGED_BARS}
    prefix = f"{title}: " if title else ""
    bars: dict[str, tqdm[Never]] = {}

    def close() -> None:
        for bar in bars.values():
            bar.close()
        bars.clear()

    def show(stage: str, done: int, total: int | None) -> None:
        if stage not in bars:
            close()
            bars[stage] = tqdm(desc=prefix + stage, total=total, unit="", unit_scale=True, **style)
        bar = bars[stage]
        bar.total = total
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        close()
