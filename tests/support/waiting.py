"""Waits for what another thread or process does."""

import time


def wait_until(condition, patience=30):
    end = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < end, "It did not happen."
        time.sleep(0.02)
