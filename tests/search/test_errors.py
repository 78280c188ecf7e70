from pathlib import Path

import pytest

from gazetteer.errors import DamagedIndexError
from search.errors import without_command
from search.runtime import database


@pytest.mark.parametrize(
    "fault", [database.FULL, database.DAMAGED_INDEX, str(DamagedIndexError(Path("index"), "cut"))]
)
def test_a_page_names_the_fault_without_the_command(fault):
    assert fault.startswith(without_command(fault) + " Run")
    assert "mopsi " not in without_command(fault)
