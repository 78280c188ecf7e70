"""When one of these fails: run scripts/translate, fill in django.po, and run it again."""

import re
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from django.conf import settings
from django.utils.translation import templatize

ROOT = Path(__file__).parents[3]
KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


@pytest.fixture(params=[code for code, _ in settings.LANGUAGES if code != "en"])
def folder(request):
    return ROOT / "search/locale" / request.param / "LC_MESSAGES"


def sources():
    for path in ROOT.glob("search/**/*.py"):
        yield path.read_text("utf-8")
    for path in ROOT.glob("templates/**/*.*ml"):
        lines = templatize(path.read_text("utf-8")).splitlines()
        yield "\n".join(
            re.sub(r"^.*?(?=\b(_|n?p?gettext)\()|^.*", "", line, count=1) for line in lines
        )


def messages_in_source():
    return {
        (context, message if isinstance(message, str) else message[0])
        for source in sources()
        for _, message, _, context in extract("python", BytesIO(source.encode()), KEYWORDS)
    }


def entries(read, path):
    """By context and English text. A compiled catalogue gives its contexts as bytes."""
    return {
        (
            one.context.decode() if isinstance(one.context, bytes) else one.context,
            one.id[0] if one.pluralizable else one.id,
        ): list(one.string) if one.pluralizable else [one.string]
        for one in read(BytesIO(path.read_bytes()))
        if one.id and not one.fuzzy
    }


def test_every_message_is_translated_and_none_is_left_over(folder):
    translated = {
        key for key, texts in entries(read_po, folder / "django.po").items() if all(texts)
    }
    assert translated == messages_in_source()


def test_translations_keep_the_placeholders_and_markup(folder):
    def fixed_parts(text):
        return sorted(re.findall(r"%\(\w+\)\w|[%<>\"]", text))

    for (_, english), texts in entries(read_po, folder / "django.po").items():
        assert all(fixed_parts(text) == fixed_parts(english) for text in texts), english


def test_the_compiled_catalogue_is_current(folder):
    assert entries(read_mo, folder / "django.mo") == entries(read_po, folder / "django.po")
