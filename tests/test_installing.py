import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def check_python(*arguments):
    command = [ROOT / "scripts/check-python", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_listed_python_is_accepted():
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    assert check_python(sys.executable, "3.1", version).returncode == 0


@pytest.mark.parametrize(
    ("python", "cause"), [(sys.executable, "no ready-made wheels"), ("no-python", "not be run")]
)
def test_another_python_is_refused_with_the_way_out(python, cause):
    refused = check_python(python, "3.1", "3.2")
    assert refused.returncode == 1
    assert cause in refused.stderr
    assert "make run PYTHON=python3.2" in refused.stderr
