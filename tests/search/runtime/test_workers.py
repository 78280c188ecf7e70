import ctypes
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from search.runtime.deadline import Deadline
from search.runtime.workers import Limits, OverLimitError, Pool, WorkerLostError, supervisor
from tests.support.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It needs /proc and its limits.")


@pytest.fixture
def start_pool(settings):
    settings.MOPSI_WORKERS = 1
    pools = []

    def start(**options):
        pools.append(Pool(**options))
        pools[-1].start()
        return pools[-1]

    yield start
    for pool in pools:
        pool.stop()


@pytest.fixture
def pool(start_pool):
    return start_pool()


def process_id(_):
    return os.getpid()


def parent_id(_):
    return os.getppid()


def spin_in_c(_):
    return sum(range(10**15))


def fill(megabytes):
    return len(b"x" * megabytes * 2**20)


def crash(_):
    ctypes.CDLL(None).signal(signal.SIGSEGV, 0)  # Past pytest's own handler.
    ctypes.string_at(0)


def hang_the_first_time(mark):
    if not mark.exists():
        mark.touch()
        time.sleep(600)
    return "done"


def wait_for(mark):
    mark.with_suffix(".begun").touch()
    wait_until(mark.exists)


def is_running(pid):
    return Path(f"/proc/{pid}").exists()


def test_one_worker_takes_task_after_task_and_passes_on_their_errors(pool):
    first = pool.run(process_id, None)
    with pytest.raises(ValueError, match="pizza"):
        pool.run(int, "pizza")
    assert pool.run(bytes.upper, b"a" * 3_000_000) == b"A" * 3_000_000
    assert pool.run(process_id, None) == first != os.getpid()


@pytest.mark.parametrize(
    ("work", "limits", "reason"),
    [
        (spin_in_c, Limits(seconds=0.2), "more than 0.2 seconds"),
        (fill, Limits(megabytes=50), "too much memory"),
        (crash, Limits(), "damaged"),
    ],
)
def test_a_task_past_its_limits_is_blamed_and_the_next_is_done(pool, work, limits, reason):
    with pytest.raises(OverLimitError, match=reason):
        pool.run(work, 200, limits)
    assert pool.run(abs, -1) == 1


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.parametrize("victim", [process_id, parent_id])
def test_no_task_is_lost_with_an_idle_worker_or_the_supervisor(pool, victim, how):
    os.kill(pool.run(victim, None), how)
    assert pool.run(abs, -1, deadline=Deadline(30)) == 1


def test_a_stuck_worker_is_reported_and_then_replaced(start_pool, tmp_path):
    pool = start_pool(timeout_factor=2)
    with ThreadPoolExecutor(1) as caller:
        task = caller.submit(pool.run, hang_the_first_time, tmp_path / "mark", Limits(seconds=1))
        wait_until(lambda: pool.condition().stuck)
    assert task.result() == "done"
    wait_until(lambda: not pool.condition().stuck)
    assert (pool.condition().lost, pool.condition().has_stopped_lately) == (1, True)


def test_slow_tasks_on_every_worker_hold_up_no_other(pool, tmp_path):
    with ThreadPoolExecutor(1) as caller:
        caller.submit(pool.run, wait_for, tmp_path / "mark")
        wait_until((tmp_path / "mark.begun").exists)
        assert pool.run(abs, -1, deadline=Deadline(20)) == 1
        (tmp_path / "mark").touch()


def test_a_task_whose_caller_has_left_is_never_begun(pool, tmp_path):
    with ThreadPoolExecutor(2) as callers:
        for name in ("first", "spare"):
            callers.submit(pool.run, wait_for, tmp_path / name)
        wait_until(lambda: len(list(tmp_path.glob("*.begun"))) == 2)
        with pytest.raises(WorkerLostError, match="in time"):
            pool.run(Path.touch, tmp_path / "late", deadline=Deadline(0.1))
        for name in ("first", "spare"):
            (tmp_path / name).touch()
    pool.run(abs, -1)
    assert not (tmp_path / "late").exists()


def test_a_worker_ends_when_it_has_grown_or_idled(start_pool, monkeypatch):
    pool = start_pool()
    grown = pool.run(process_id, None)
    pool.run(fill, 150)
    assert pool.run(process_id, None) != grown

    monkeypatch.setattr(supervisor, "MAX_IDLE_SECONDS", 0.1)
    pool = start_pool()
    idle = pool.run(process_id, None)
    wait_until(lambda: not is_running(idle))
    assert not pool.condition().has_stopped_lately
