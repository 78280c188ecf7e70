import pytest

from search.fetching import FetchError, fetch_page
from search.runtime.deadline import Deadline


@pytest.fixture
def failure():
    """The kind of error with which a fetch must end."""

    def fetch_in_vain(url, seconds=10, fetch=fetch_page, **options):
        with pytest.raises(FetchError) as raised:
            fetch(url, Deadline(seconds), **options)
        return raised.value.kind

    return fetch_in_vain
