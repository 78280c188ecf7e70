import pytest

from extractors.addresses import find_addresses
from extractors.markup import read_markup
from extractors.page import Page
from gazetteer.gazetteer import open_gazetteer
from tests.extractors.addresses.streets import SOURCES
from tests.support.datasets import address_store


@pytest.fixture(scope="session")
def towns_only(tmp_path_factory):
    """The gazetteer of a new installation."""
    return open_gazetteer(tmp_path_factory.mktemp("nothing"))


@pytest.fixture(scope="session")
def streets(tmp_path_factory):
    """A gazetteer that has the houses of `streets.py`."""
    folder = tmp_path_factory.mktemp("streets")
    for content in SOURCES:
        (folder / "source").write_bytes(content)
        address_store(folder).load(folder / "source")
    return open_gazetteer(folder)


@pytest.fixture
def read(streets):
    """The addresses in a piece of HTML."""

    def read(html, near=None, url="https://example.org/"):
        page = Page.parse(html, url)
        return find_addresses(page, read_markup(page), streets, near)

    return read
