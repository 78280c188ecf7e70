"""What a site calls itself in its addresses: its host, its e-mail domain and its social handles."""

import re
from dataclasses import dataclass

from extractors.html.urls import site_of, split_host
from extractors.names.text import core_name_key, core_words, plain_words
from extractors.names.vocabulary import JOINING_WORDS, MAIL_HOSTS, SOCIAL_SITES
from extractors.page import Page

MOST_HANDLES = 4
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
        return cls(_from_punycode(label), subdomain.partition(".")[0]) if suffix else cls()

    @classmethod
    def of(cls, page: Page) -> "Host":
        host = cls.parse(site_of(page.url))
        return host if host.label else cls.parse(site_of(page.meta.get("og:url", "")))

    @property
    def key(self) -> str:
        return core_name_key(self.label)


def _from_punycode(label: str) -> str:
    try:
        return label.encode().decode("idna") if label.startswith("xn--") else label
    except UnicodeError:
        return label


def handles(page: Page) -> list[str]:
    """The keys of the page's e-mail domains and social accounts."""
    domains = _MAIL_DOMAIN.findall(page.text)
    found = [page.meta.get("twitter:site", "").rpartition("/")[2]]
    for link in page.links:
        if link.href.startswith("mailto:"):
            domains += _MAIL_DOMAIN.findall(link.href)
        elif match := _SOCIAL_LINK.match(link.href):
            found.append(match[1])
    labels = (Host.parse(domain).label for domain in dict.fromkeys(domains))
    keys = map(core_name_key, [*(label for label in labels if label not in MAIL_HOSTS), *found])
    return list(dict.fromkeys(filter(None, keys)))[:MOST_HANDLES]


def spellings(name: str) -> set[str]:
    """The ways in which a host name might spell it out in full."""
    without_and = [word for word in core_words(name) if word != "and"]
    found = {"".join(plain_words(name)), core_name_key(name), "".join(without_and)}
    if not name.isascii():
        found.add(
            core_name_key(name.lower().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue"))
        )
    return found


def abbreviates(label: str, name: str) -> bool:
    """Whether the label is the start of each word in turn, as "woodsins" or "smcm" may be."""
    words = core_words(name)
    reached = {0}
    for word in words:
        skipped = reached if word in JOINING_WORDS else set()
        reached = skipped | {
            at + size
            for at in reached
            if label.startswith(word[0], at)
            for size in range(1, len(word) + 1)
            if label.startswith(word[:size], at)
        }
        if not reached:
            return False
    return len(words) > 1 and len(label) in reached
