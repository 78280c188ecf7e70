import json
import threading

import pytest
from django.core.management import CommandError, call_command

from search.errors import ParameterError
from tests.support.crawling import NAMES, cafe_pages, write_cafes
from tests.support.installation import kill
from tests.support.places import add_place
from tests.support.waiting import wait_until


@pytest.mark.timeout(400)  # Its pages are read at low priority.
def test_a_killed_crawl_loses_nothing_and_asks_nothing_twice(mopsi, serve_site, tmp_path):
    sites = {name: serve_site(cafe_pages(name)) for name in NAMES[:3]}
    mopsi.settings |= {"MOPSI_PROVIDERS": "none", "MOPSI_CRAWL": "0"}
    mopsi.run("gazetteer", "load", write_cafes(tmp_path / "cafes.osm", sites))
    stuck, killed = sites["Ilta"], threading.Event()
    menu = stuck.pages["/menu"]
    stuck.pages["/menu"] = lambda _: killed.wait(200) and menu
    first = mopsi.start("crawl")
    try:
        wait_until(lambda: all("/menu" in site.paths for site in sites.values()), 200)
    finally:
        kill(first)
        killed.set()

    assert mopsi.run("crawl", "--near", "Joensuu", "--radius", 5000).stdout.endswith(" read.\n")

    assert [site.paths.count("/") for site in sites.values()] == [1, 1, 1]
    found = json.loads(mopsi.run("search", "shakshuka", "--near", "Joensuu", "--json").stdout)
    assert sorted(one["properties"]["name"] for one in found["features"]) == list(sites)


@pytest.mark.django_db
def test_with_nothing_to_do_it_says_why(capsys):
    call_command("crawl")
    assert "No known place has a site" in capsys.readouterr().out
    add_place("Aamu", url="https://facebook.com/aamu")
    call_command("crawl")
    assert capsys.readouterr().out == "No site is due.\n"


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--limit 0", "--limit"),
        ("--radius 500", "needs --near"),
        ("--near Joensuu --radius nan", "radius"),
        ("--near Qqzzxxyy", "Qqzzxxyy"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause):
    with pytest.raises((CommandError, ParameterError), match=cause):
        call_command("crawl", *arguments.split())
