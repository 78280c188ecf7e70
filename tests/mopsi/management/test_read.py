import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from mopsi.management.inputs import SourceError
from tests.extractors.reader.pages import PARAGRAPHS, headlines, menu, site_page, story
from tests.support.warc import write_warc

pytestmark = pytest.mark.django_db


def read(*arguments):
    output = StringIO()
    call_command("read", *map(str, arguments), stdout=output)
    return output.getvalue()


def readings(*arguments):
    return [json.loads(line) for line in read(*arguments, "--json").splitlines()]


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "menu.html"
    path.write_text(site_page(menu(), "Menu\x9b2J"), encoding="utf-8")
    return path


def test_the_real_command_reads_a_warc_past_a_broken_page(mopsi, tmp_path):
    pages = {f"https://aamu{n}.example/": site_page(story()) for n in range(9)}
    pages["https://aamu3.example/"] = "<div>" * 5000
    result = mopsi.run("read", "--json", write_warc(tmp_path / "pages.warc.gz", pages))
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["url"] for line in lines] == list(pages)
    assert all(line.keys() >= {"url", "kind", "title", "text", "html"} for line in lines)
    assert [PARAGRAPHS[0] in line["text"] for line in lines] == [n != 3 for n in range(9)]
    assert result.stderr == "https://aamu3.example/: The page's elements are nested too deeply.\n"


def test_plain_text_has_the_title_and_no_control_codes(saved):
    assert read(saved, "--filter", "stew", "--tolerance", 1) == "# Menu2J\n\nBeef stew 16,00 €\n"


def test_invert_works_on_the_whole_page(saved):
    (reading,) = readings(saved, "--url", "https://aamu.example/", "--filter", "vegan", "--invert")
    assert reading["url"] == "https://aamu.example/"
    assert "burger" not in reading["text"]
    assert '<a href="https://aamu.example/story">Story</a>' in reading["html"]


def test_a_warc_supplies_frames_and_second_pages(tmp_path):
    links = '<div><p><a href="/w">Weather</a><p><a href="/l">Letters</a></div>'
    pages = {
        "https://aamu.example/": links + headlines("sport"),
        "https://aamu.example/story": links + story('<iframe src="/menu"></iframe>'),
        "https://aamu.example/menu": menu(),
    }
    index, framed, _ = readings(write_warc(tmp_path / "site.warc", pages))
    assert "Weather" not in index["text"]
    assert "Beef stew" in framed["text"]


def test_an_address_needs_no_signature(serve_site):
    site = serve_site({"/": site_page(story())})
    assert PARAGRAPHS[0] in read(site.url)


def test_a_missing_source_does_not_lose_the_page_before_it(saved, tmp_path):
    output = StringIO()
    with pytest.raises(SourceError, match="missing"):
        call_command("read", saved, tmp_path / "missing.html", stdout=output)
    assert "Beef stew" in output.getvalue()


def test_a_run_with_nothing_readable_fails(tmp_path, capsys):
    (path := tmp_path / "app.html").write_text("<div></div><script></script>")
    with pytest.raises(SystemExit, match="1"):
        read(path)
    assert "empty without JavaScript" in capsys.readouterr().err


@pytest.mark.parametrize(
    "options", [["--invert"], ["--filter", " , "], ["--filter", "a", "--tolerance", "-1"]]
)
def test_options_that_make_no_sense_are_refused(saved, options):
    with pytest.raises(CommandError, match=r"--filter|--tolerance"):
        read(saved, *options)
