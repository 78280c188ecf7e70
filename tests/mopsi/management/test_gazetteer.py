from io import StringIO

import pytest
from django.core.management import call_command

from gazetteer.datasets.catalogue import INDEX
from gazetteer.errors import GazetteerError
from tests.gazetteer import files
from tests.gazetteer.overture import place


@pytest.fixture
def command(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "houses.csv").write_bytes(files.own_csv() + b"Ojatie,7,,,,\n")
    (tmp_path / "FI.zip").write_bytes(files.PACKINGS["zip"](files.postcodes()))

    def command(*arguments):
        out, err = StringIO(), StringIO()
        call_command("gazetteer", *arguments, stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return command


def test_load_list_and_remove(command):
    out, err = command("load", "houses.csv", "FI.zip")
    assert out.splitlines() == [
        "Loaded houses (Address list): 3 addresses, 3 streets; 1 row left out.",
        "Loaded FI (GeoNames postcodes): 2 postcodes.",
    ]
    assert err == "houses.csv, line 5: it has no coordinates\n"

    header, houses, postcodes = command("list")[0].splitlines()
    assert header.index("CONTENTS") == houses.index("3 addresses")
    assert "CC BY 4.0" in postcodes

    assert command("remove", "houses", postcodes.split()[0])[0] == "Removed houses.\nRemoved FI.\n"
    assert "Only the world's towns" in command("list")[0]


def test_a_doubtful_replacement_is_foretold_warned_of_and_undone(command, store, tmp_path):
    command("load", "houses.csv")
    (good,) = store.datasets()
    (tmp_path / "houses.csv").write_bytes(files.own_csv(files.HOUSES[:1]))

    out, err = command("load", "--dry-run", "houses.csv")
    assert "would replace houses" in out and "much smaller" in err
    assert store.datasets() == [good]

    out, err = command("load", "houses.csv")
    assert "much smaller" in err and f"mopsi gazetteer undo {store.datasets()[0].id}" in err
    assert "Loaded houses (Address list): 3 addresses" in command("undo")[0]

    command("load", "--keep-both", "houses.csv")
    assert len(store.datasets()) == 2


def test_an_area_is_loaded_by_its_town_and_radius(command, publisher):
    publisher.publish("2026-08-19.0", place=[[place("Aamu"), place("Ilta", lat=62.65)]])
    assert ": 1 point of interest." in command("load", "--around", "Joensuu", "--radius", "900")[0]
    assert "2 points of interest. It replaces" in command("load", "--around", "Joensuu")[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--around Xyzzyq", "No place called Xyzzyq"),
        ("--around Joensuu --radius 0", "from 100 to 200000"),
        ("--radius 900", "goes with --around"),
    ],
)
def test_a_wrong_area_is_refused(command, arguments, cause):
    with pytest.raises(GazetteerError, match=cause):
        command("load", *arguments.split())


def test_a_bad_file_does_not_stop_the_others(command, store):
    with pytest.raises(GazetteerError, match=r"nowhere\.csv was not loaded: No such file"):
        command("load", "nowhere.csv", "FI.zip")
    assert [dataset.name for dataset in store.datasets()] == ["FI"]


def test_one_unknown_name_removes_nothing(command, store):
    command("load", "FI.zip")
    with pytest.raises(GazetteerError, match="no data set SE"):
        command("remove", "FI", "SE")
    assert len(store.datasets()) == 1


def test_a_data_set_may_be_named_twice(command):
    command("load", "FI.zip")
    assert command("remove", "FI", "fi.zip")[0] == "Removed FI.\n"


@pytest.mark.parametrize(("arguments", "cause"), [([], "Name a file"), (["."], "not a file")])
def test_load_needs_a_file(command, arguments, cause):
    with pytest.raises(GazetteerError, match=cause):
        command("load", *arguments)


def test_check_and_rebuild(command, store):
    command("load", "houses.csv")
    store.datasets()[0].path(store.root, INDEX).write_bytes(b"?")
    with pytest.raises(GazetteerError, match="index is damaged"):
        command("check")
    assert command("rebuild")[0] == "Rebuilt houses.\n"
    assert command("check")[0] == "No file is damaged.\n"
