import json
import sys

import pytest
from django.core.management import call_command

from tests.support.places import JOENSUU, add_place, north_of


def test_a_new_installation_finds_the_sample_town(mopsi):
    printed = mopsi.run("search", "pizza", "--near", "Mopsiville", "--json")
    nearest = json.loads(printed.stdout)["features"][0]["properties"]
    assert nearest["address"] == "4 Pug Street, 99901 Mopsiville"
    assert printed.stderr == ""


@pytest.mark.django_db
def test_the_table_goes_to_the_output_and_advice_to_the_errors(capsys, settings):
    settings.MOPSI_PROVIDERS = ["archive"]
    add_place("Pizza \x1b[2J Forno", north_of(JOENSUU, 2400), street="Tikkakuja", housenumber="7")

    call_command("search", "pizza", lat=JOENSUU.lat, lon=JOENSUU.lon)

    printed = capsys.readouterr()
    assert printed.out.splitlines() == [
        "“pizza” within 20 km of Joensuu, Finland",
        "Distance  Name              Address               Link",
        "2.4 km    Pizza  [2J Forno  Tikkakuja 7, Joensuu",
    ]
    assert "mopsi gazetteer load --region finland" in printed.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pizza", "--lat", "nan", "--lon", "0"], "lat: "),
        (["pizza", "--near", "Qqzzxxyy"], "Qqzzxxyy"),
        (["pizza", "--near", "Oulu", "--sort", "cheap"], "--sort"),
    ],
)
def test_a_refusal_is_one_line(mopsi, arguments, cause):
    refused = mopsi.run("search", *arguments, check=False)
    assert (refused.returncode != 0, refused.stdout) == (True, "")
    (line,) = refused.stderr.splitlines()
    assert cause in line


def test_known_places_are_searched_without_loading_what_only_the_web_needs(mopsi):
    mopsi.command = [sys.executable, "-X", "importtime", *mopsi.command[1:]]
    mopsi.run("search", "pizza", "--near", "Joensuu")  # Makes the database.
    report = mopsi.run("search", "pizza", "--near", "Joensuu").stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "search.pipeline" in loaded
    assert not loaded & {"extractors.extract", "huey", "ninja", "numpy", "requests", "warcio"}
