import re
from io import StringIO

import pytest
from django.core.management import call_command

from mopsi.management.commands import serve


@pytest.fixture
def printed(db, monkeypatch, settings):
    """What the command says when it is ready. tests/mopsi/test_serve.py runs the real server."""

    def only_announce(listener, announce, with_jobs):
        listener.close()
        announce()

    def printed():
        call_command("serve", port=0, stdout=(output := StringIO()))
        return output.getvalue()

    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS]  # The command adds to it.
    monkeypatch.setattr(serve, "serve", only_announce)
    return printed


def test_the_set_up_link_names_the_address_that_browsers_use(printed, settings):
    assert re.search(r"  http://127\.0\.0\.1:\d+/setup\?key=\S{32}$", printed())
    settings.MOPSI_HTTPS, settings.MOPSI_HOSTS = True, ["mopsi.example.org"]
    assert "  https://mopsi.example.org/setup?key=" in printed()


def test_there_is_no_link_once_there_is_an_operator(printed, admin_user):
    assert "/setup" not in printed()
