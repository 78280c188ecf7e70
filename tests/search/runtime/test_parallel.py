import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from search.errors import SearchError
from search.runtime.parallel import map_in_processes
from search.runtime.workers import Limits
from tests.support.installation import kill


@pytest.fixture(autouse=True)
def two_workers(settings):
    settings.MOPSI_WORKERS = 2


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def spin_at_one(number):
    while number == 1:
        pass
    return number


def reason(_item, why):
    return why


def test_an_item_over_the_limits_costs_only_its_own_result():
    results = list(map_in_processes(spin_at_one, range(3), reason, Limits(seconds=0.2)))
    assert results == [0, "It takes more than 0.2 seconds to read.", 2]


def test_results_keep_their_order_and_few_items_are_read_ahead():
    endless = itertools.count()
    results = map_in_processes(str, endless, reason)
    assert list(itertools.islice(results, 100)) == [str(n) for n in range(100)]
    results.close()
    assert next(endless) < 140


@pytest.mark.parametrize("count", [2, 30])
def test_results_come_before_the_inputs_error(count):
    def cut_short():
        yield from range(count)
        raise SearchError("cut short")

    results = []
    with pytest.raises(SearchError, match="cut short"):
        results.extend(map_in_processes(abs, cut_short(), reason))
    assert results == list(range(count))


def test_a_killed_worker_is_a_clear_error():
    with pytest.raises(SearchError, match="killed"):
        list(map_in_processes(die, range(2), reason))


def test_workers_die_with_their_parent(mopsi):
    program = """if True:
        import time, django
        from search.runtime import parallel
        django.setup()
        for _ in parallel.map_in_processes(time.sleep, [0] + [600] * 20, None):
            print("working", flush=True)
    """
    parent = subprocess.Popen(
        [sys.executable, "-c", program],
        env=mopsi.environment | {"DJANGO_SETTINGS_MODULE": "mopsi.settings"},
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    try:
        assert parent.stdout.readline() == b"working\n"
        parent.kill()
        # The pipe ends only when the last worker that holds it has gone.
        assert parent.communicate(timeout=30)[0] == b""
    finally:
        kill(parent)
