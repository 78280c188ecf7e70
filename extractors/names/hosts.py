"""What a site calls itself in its addresses: its host, its e-mail domain and its social handles."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from extractors.html.urls import site_of, split_host
from extractors.names.text import core_name_key, core_words, plain_words
from extractors.names.vocabulary import AMPERSAND, JOINING_WORDS, MAIL_HOSTS, SOCIAL_SITES
from extractors.page import Page
from gazetteer.locales import languages

MAX_HANDLES = 4
_SOCIAL_LINK = re.compile(
    rf"https?://(?:\w+\.)?(?:{'|'.join(map(re.escape, SOCIAL_SITES))})/"
    r"(?:#!/|company/|pages/|user/|c/|@)?"
    r"(?!share|intent|watch|channel|profile|home|dialog|in/|p/)([\w.-]{3,50})"
)
_MAIL_DOMAIN = re.compile(r"@([\w-]{2,63}(?:\.[\w-]{2,63}){1,3})")


@dataclass(frozen=True, slots=True)
class Host:
    """A host name without its public suffix: `shop.acme-tools.co.uk` has "acme-tools", "shop"."""

    label: str = ""
    subdomain: str = ""

    @classmethod
    def parse(cls, host: str) -> "Host":
        subdomain, label, suffix = split_host(host.lower().removeprefix("www."))
        if not suffix:
            return cls()
        return cls(_from_punycode(label), subdomain.partition(".")[0])

    @classmethod
    def of(cls, page: Page) -> "Host":
        host = cls.parse(site_of(page.url))
        return host if host.label else cls.parse(site_of(page.meta.get("og:url", "")))

    @property
    def key(self) -> str:
        return core_name_key(self.label)


def _from_punycode(label: str) -> str:
    if not label.startswith("xn--"):
        return label
    try:
        return label.encode().decode("idna")
    except UnicodeError:
        return label


def handles(page: Page) -> list[str]:
    """Returns the keys of the page's e-mail domains and social accounts."""
    domains = _MAIL_DOMAIN.findall(page.text)
    accounts = [page.meta.get("twitter:site", "").rpartition("/")[2]]
    for link in page.links:
        if link.href.startswith("mailto:"):
            domains += _MAIL_DOMAIN.findall(link.href)
        elif match := _SOCIAL_LINK.match(link.href):
            accounts.append(match[1])
    labels = []
    for domain in dict.fromkeys(domains):
        label = Host.parse(domain).label
        if label not in MAIL_HOSTS:
            labels.append(label)
    keys = map(core_name_key, [*labels, *accounts])
    return list(dict.fromkeys(filter(None, keys)))[:MAX_HANDLES]


def spellings(name: str) -> set[str]:
    """Returns the ways in which a host name might spell the name out in full."""
    without_and = [word for word in core_words(name) if word != AMPERSAND]
    found = {"".join(plain_words(name)), core_name_key(name), "".join(without_and)}
    if not name.isascii():
        for language in languages.values("text.spelt_out_letters"):
            letters = dict(languages.pairs("text.spelt_out_letters", language))
            found.add(core_name_key(name.lower().translate(str.maketrans(letters))))
    return found


def abbreviates(label: str, name: str) -> bool:
    """Whether the label is the start of each word in turn, as "woodsins" or "smcm" may be."""
    words = core_words(name)
    # These are the positions in the label up to which the words so far can spell it.
    positions = {0}
    for word in words:
        following = set()
        if word in JOINING_WORDS:
            following.update(positions)
        for position in positions:
            shared = Prefix.similarity(word, label[position:])
            following.update(range(position + 1, position + shared + 1))
        if not following:
            return False
        positions = following
    return len(words) > 1 and len(label) in positions
