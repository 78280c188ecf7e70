"""All the evidence together: each possible name, with everything that speaks for or against it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import log1p

from extractors.markup import Thing
from extractors.names import mentions
from extractors.names.host_phrases import HostPhrases
from extractors.names.hosts import Host, abbreviates, handles, spellings
from extractors.names.mentions import PIECE, NameMention
from extractors.names.model import Features
from extractors.names.text import (
    MAX_NAME_CHARS,
    core_name_key,
    core_words,
    dice,
    is_capitalised,
    is_generic,
    plain_words,
)
from extractors.names.title_tag import MAX_TITLE_CHARS, analyse_title_tag
from extractors.names.vocabulary import (
    AMPERSAND,
    JOINING_WORDS,
    KEPT_LEGAL_FORMS,
    LEGAL_FORMS,
    LOCATING_WORDS,
    PAGE_WORDS,
    TRADE_WORDS,
)
from extractors.page import Page
from extractors.results import Candidate

MAX_TITLER_CANDIDATES = 3
MAX_ADDRESS_LABELS = 4
MIN_AGREEING_SOURCES = 3
MAX_COUNTED_CHARS = 30_000

_DOMAIN = re.compile(r"\w\w\.(?:com|net|org|info|edu|gov|[a-z]{2})\b", re.IGNORECASE)
_SENTENCE_MARKS = re.compile(r"[?!:$€%#]|\d{4}")


@dataclass(frozen=True, slots=True)
class Clues:
    """What the other extractors, and the site's other pages, know."""

    things: Sequence[Thing] = ()
    logo_alt: str | None = None
    address_labels: Sequence[str] = ()
    localities: Sequence[str] = ()
    """These are the streets and towns of the page's addresses."""


class NameEvidence:
    """Gathers a page's mentions of names, grouped by their keys."""

    def __init__(self, page: Page, clues: Clues) -> None:
        self._page, self._clues = page, clues
        self._host = Host.of(page)
        self._handles: list[str] = []
        self._localities = {core_name_key(locality) for locality in clues.localities}
        self._mentions: dict[str, list[NameMention]] = defaultdict(list)
        labels = clues.address_labels[:MAX_ADDRESS_LABELS]
        self.add(mentions.in_meta_tags(page))
        self.add(mentions.in_title(page))
        self.add(mentions.in_markup(clues.things))
        self.add(mentions.in_copyright(page))
        self.add(NameMention(label, "beside the address") for label in labels)

    def add(self, found: Iterable[NameMention]) -> None:
        for mention in found:
            text = mention.text
            if len(text) > MAX_NAME_CHARS or "@" in text or "://" in text or is_generic(text):
                continue
            key = core_name_key(text)
            if len(key) > 1:
                self._mentions[key].append(mention)

    def add_slow_sources(self, by_titler: Callable[[], Sequence[Candidate]]) -> None:
        """Turns to the slower sources, for as long as those read so far leave doubt."""
        if not self._is_conclusive():
            self.add(mentions.in_header(self._page, self._clues.logo_alt))
            self._add_host_phrases()
        if not self._is_conclusive():
            self._add_methods(by_titler())

    def _add_host_phrases(self) -> None:
        page, host = self._page, self._host
        self._handles = handles(page)
        phrases = HostPhrases("\n".join([page.title, page.meta.get("description", ""), page.text]))
        self.add(phrases.spelling(host.key, "host"))
        self.add(phrases.spelling(core_name_key(host.subdomain), "subdomain"))
        for handle in self._handles[:2]:
            if handle != host.key:
                self.add(phrases.spelling(handle, "e-mail or social account"))

    def _is_conclusive(self) -> bool:
        return any(
            len(_sources_of(found)) >= MIN_AGREEING_SOURCES for found in self._mentions.values()
        )

    def _add_methods(self, by_titler: Sequence[Candidate]) -> None:
        """Adds what the two published methods chose."""
        for method, best in (("title tag", analyse_title_tag(self._page)), ("Titler", by_titler)):
            if best:
                self.add([NameMention(best[0].value, method)])
        for candidate in by_titler[1:MAX_TITLER_CANDIDATES]:
            self.add([NameMention(candidate.value, "Titler", PIECE)])
        if not self._mentions:
            host_name = self._host.label.replace("-", " ").title()
            self.add([NameMention(host_name, "host", "last resort")])

    def describe(self) -> dict[str, Features]:
        """Returns each name in its best spelling, with its features."""
        page = self._page
        text = page.lower_text[-MAX_COUNTED_CHARS:]
        sources = {key: _sources_of(found) for key, found in self._mentions.items()}
        title = core_name_key(page.title[:MAX_TITLE_CHARS])
        description = core_name_key(page.meta.get("description", "")[:MAX_TITLE_CHARS])
        initials = {_initials(found[0].text) for found in self._mentions.values()}
        described = {}
        for key, found in self._mentions.items():
            name = _best_spelling(found)
            features: Features = {}
            for mention in found:
                if mention.role:
                    features[f"{mention.source}, {mention.role}"] = 1
            features |= dict.fromkeys(sources[key], 1)
            features["sources agree"] = log1p(len(sources[key]))
            features["frequent"] = log1p(text.count(name.lower()))
            features["within the title"] = key in title
            features["within the description"] = key in description
            features["the initials of another"] = key in initials
            features["has its initials too"] = _initials(name) in self._mentions
            features |= _relations(key, sources)
            features |= self._similarities(name, key)
            features |= _shape(name, found)
            described[name] = features
        return described

    def _similarities(self, name: str, key: str) -> Features:
        host, forms = self._host.key, spellings(name)
        if _DOMAIN.search(name):  # It is like the host whatever the firm is called.
            return {"is a domain": 1}
        return {
            "spells the host": host in forms,
            "like the host": dice(key, host),
            "begins the host": host not in forms and len(key) > 3 and host.startswith(key),
            "holds the host": host not in forms and len(host) > 2 and host in key,
            "shortens to the host": host not in forms and abbreviates(host, name),
            "like the subdomain": dice(key, core_name_key(self._host.subdomain)),
            "like an account": max([dice(key, handle) for handle in self._handles], default=0),
            "is a street or town": key in self._localities,
            "holds a street or town": any(place in key for place in self._localities),
        }


def _sources_of(found: list[NameMention]) -> set[str]:
    return {mention.source for mention in found if mention.role != PIECE}


def _initials(name: str) -> str:
    letters = [word[0] for word in core_words(name) if word not in JOINING_WORDS]
    return "".join(letters) if len(letters) > 2 else ""


def _relations(key: str, sources: dict[str, set[str]]) -> Features:
    """Counts the other sources that give a longer or a shorter form of this name."""
    longer: set[str] = set()
    shorter: set[str] = set()
    for other, other_sources in sources.items():
        if key in other and key != other:
            longer |= other_sources
        elif other in key and key != other:
            shorter |= other_sources
    own = sources[key]
    return {
        "part of other candidates": log1p(len(longer - own)),
        "holds other candidates": log1p(len(shorter - own)),
    }


def _shape(name: str, found: list[NameMention]) -> Features:
    words, written = plain_words(name), name.split()
    lower = [word for word in written if word.isalpha() and not is_capitalised(word)]
    return {
        "one word": len(written) == 1,
        "long": max(0, len(written) - 4) / 3,
        "words in lower case": log1p(sum(word not in JOINING_WORDS for word in lower)),
        "has a legal form": any(plain_words(m.text)[-1] in LEGAL_FORMS for m in found),
        "has a trade word": words[0] in TRADE_WORDS or words[-1] in TRADE_WORDS,
        "has a page word": words[0] in PAGE_WORDS or words[-1] in PAGE_WORDS,
        "has a joining word": bool(JOINING_WORDS.intersection(words) - {AMPERSAND}),
        "says where": not LOCATING_WORDS.isdisjoint(words[1:-1]),
        "has a comma": "," in name and words[-1] not in LEGAL_FORMS and AMPERSAND not in words,
        "never stands whole": all(mention.role == PIECE for mention in found),
        "reads as a sentence": bool(_SENTENCE_MARKS.search(name)),
    }


def _best_spelling(found: list[NameMention]) -> str:
    """Chooses as the owner would write it: spaced, in mixed case, and without the legal form."""
    texts = [mention.text for mention in found]

    def preference(text: str) -> tuple[int, ...]:
        is_mixed_case = text not in (text.lower(), text.upper())
        is_kept = any(form in text.lower() for form in KEPT_LEGAL_FORMS)
        is_bare = is_kept or plain_words(text)[-1] not in LEGAL_FORMS
        is_spaced = len(core_words(text)) > 1
        return not _DOMAIN.search(text), is_spaced, is_mixed_case, is_bare, texts.count(text)

    return max(dict.fromkeys(texts), key=preference)
