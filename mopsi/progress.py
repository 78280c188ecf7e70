"""Shows the progress of long work on the terminal, or in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Never

from tqdm import tqdm

from gazetteer.datasets.progress import Progress, progress_text

SECONDS_BETWEEN_LINES = 3

tqdm.monitor_interval = 0  # It would leave a thread running in a server that is about to fork.


@contextmanager
def progress_bar(title: str = "") -> Iterator[Progress]:
    """Shows a bar for each stage. In a log, a slow stage gets a line every few seconds."""
    prefix = f"{title}: " if title else ""
    if not sys.stderr.isatty():
        yield _logging_lines(prefix)
        return
    bars: dict[str, tqdm[Never]] = {}

    def close() -> None:
        for bar in bars.values():
            bar.close()
        bars.clear()

    def show(stage: str, done: int, total: int | None) -> None:
        if stage not in bars:
            close()
            bars[stage] = tqdm(desc=prefix + stage, unit="", unit_scale=True, leave=False)
        bar = bars[stage]
        bar.total = total
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        close()


def _logging_lines(prefix: str) -> Progress:
    next_line_at: dict[str, float] = {}

    def log(stage: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if now >= next_line_at.setdefault(stage, now + SECONDS_BETWEEN_LINES):
            next_line_at[stage] = now + SECONDS_BETWEEN_LINES
            with suppress(OSError):  # The log may be on a full disk.
                print(prefix + progress_text(stage, done, total), file=sys.stderr)

    return log
