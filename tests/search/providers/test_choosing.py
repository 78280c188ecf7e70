import pytest
from django.core.exceptions import ImproperlyConfigured

from search.providers import Question, Reply, ask, configured_providers
from search.runtime.deadline import Deadline

QUESTION = Question("pizza", "Oulu", "FI", "fi")
LOCAL = {"SEARXNG_URL": "http://localhost:8888"}
REMOTE = {"SEARXNG_URL": "https://searx.example"}
ONLINE = {"OFFLINE": False}


@pytest.fixture
def configure(settings):
    def apply(values):
        for name, value in values.items():
            setattr(settings, f"MOPSI_{name}", value)

    return apply


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (ONLINE, "ddgs archive"),
        (ONLINE | REMOTE, "searxng archive"),
        (ONLINE | REMOTE | {"BRAVE_KEY": "k"}, "searxng brave archive"),
        (ONLINE | REMOTE | {"PROVIDERS": ["ddgs", "searxng", "ddgs"]}, "ddgs searxng"),
        ({}, "archive"),
        (LOCAL | {"BRAVE_KEY": "k"}, "searxng archive"),
        (REMOTE, "archive"),
    ],
)
def test_who_is_asked(configure, values, names):
    configure(values)
    assert [provider.name for provider in configured_providers(QUESTION)] == names.split()


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"PROVIDERS": ["bing"]}, "MOPSI_PROVIDERS.*bing"),
        ({"PROVIDERS": ["sample"]}, "MOPSI_PROVIDERS.*sample"),
        ({"PROVIDERS": ["brave"]}, "MOPSI_BRAVE_KEY"),
        ({"PROVIDERS": ["searxng"]}, "MOPSI_SEARXNG_URL"),
        ({"SEARXNG_URL": "localhost:8888"}, "MOPSI_SEARXNG_URL"),
    ],
)
def test_a_bad_setting_is_named(configure, values, named):
    configure(values)
    with pytest.raises(ImproperlyConfigured, match=named):
        configured_providers()


def test_offline_a_named_public_provider_is_a_problem(configure, monkeypatch):
    monkeypatch.delattr("ddgs.DDGS")
    configure({"PROVIDERS": ["ddgs"]})
    assert "offline" in ask(*configured_providers(QUESTION), QUESTION, Deadline(5)).problem


def test_a_plain_offline_search_has_no_problem():
    assert ask(*configured_providers(QUESTION), QUESTION, Deadline(5)) == Reply([])


def test_none_asks_no_provider_and_cannot_be_mixed_with_one(settings):
    settings.MOPSI_PROVIDERS = ["none"]
    assert configured_providers() == []
    settings.MOPSI_PROVIDERS = ["none", "archive"]
    with pytest.raises(ImproperlyConfigured, match="none alone"):
        configured_providers()
