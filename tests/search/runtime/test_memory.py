import psutil
import pytest

from search.runtime import memory

MB = 2**20
NO_LIMIT = 2**63 - 4096
LAYOUTS = {
    "a container": ("0::/\n", {"memory.max": 90 * MB, "memory.high": "max"}),
    "a service in a limited slice": (
        "0::/system.slice/mopsi.service\n",
        {"system.slice/mopsi.service/memory.max": "max", "system.slice/memory.high": 90 * MB},
    ),
    "a container under version 1": (
        "5:cpu,cpuacct:/docker/a1\n4:memory:/docker/a1\n0::/\n",
        {"memory/memory.limit_in_bytes": 90 * MB},
    ),
    "a service under version 1": (
        "4:memory:/mopsi\n",
        {
            "memory/memory.limit_in_bytes": NO_LIMIT,
            "memory/mopsi/memory.limit_in_bytes": 90 * MB,
            "memory/other/memory.limit_in_bytes": 10 * MB,
        },
    ),
}


@pytest.fixture(autouse=True)
def cgroups(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "CGROUP_LIST", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_control_groups_limit_counts(tmp_path, layout):
    groups, limits = LAYOUTS[layout]
    for name, content in {"cgroup": groups, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}".rstrip() + "\n")
    assert memory.usable_memory(100 * MB) == 90 * MB


def test_what_other_programs_use_does_not_count(monkeypatch):
    machine = psutil.virtual_memory()._replace(total=900 * MB, available=200 * MB)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: machine)
    assert memory.usable_memory(300 * MB) == 500 * MB
    assert memory.usable_memory(800 * MB) == 900 * MB
