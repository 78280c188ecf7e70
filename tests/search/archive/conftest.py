import itertools

import pytest

from search.archive import writing
from tests.support.warc import write_warc


@pytest.fixture
def add(tmp_path):
    """Adds pages to the archive as one file, and returns that file."""
    numbers = itertools.count(1)

    def add_pages(pages, **options):
        path = write_warc(tmp_path / f"crawl{next(numbers)}.warc.gz", pages, **options)
        writing.add([path])
        return path

    return add_pages
