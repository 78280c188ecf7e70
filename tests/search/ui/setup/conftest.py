import pytest

from tests.gazetteer.conftest import mirror, publisher, store

__all__ = ["mirror", "publisher", "store"]


@pytest.fixture
def post(admin_client, store, django_capture_on_commit_callbacks):
    def post(path, **fields):
        with django_capture_on_commit_callbacks(execute=True):
            reply = admin_client.post(path, fields)
        return (admin_client.get(reply.url) if reply.status_code == 302 else reply).text

    return post
