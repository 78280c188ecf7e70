"""The links likeliest to lead to a site's address."""

import re
from operator import itemgetter
from urllib.parse import unquote, urldefrag, urlsplit

from extractors.html.urls import site_of
from extractors.page import Link, Page
from extractors.terms import words

# What a link promises, and its words by language. A final * stands for any ending.
CONTACT, DIRECTIONS, LEGAL_NOTICE, HOURS, ABOUT = 1.0, 0.9, 0.7, 0.5, 0.4
PHRASES = {
    CONTACT: {
        "en": "contact, contacts, contactus, contactinfo*, get in touch, reach us",
        "fi": "yhteystie*, yhteys, yhteyttä, otayhteyttä, yhteydenot*",
        "sv, de, da, no, et": "kontakt*",
        "fr, es, pt": "contacte*, contacto*, contácta*, contato*, coordonnées, nous joindre",
        "it": "contatt*",
    },
    DIRECTIONS: {
        "en": """find us, findus, visit us, location, locations, directions, getting here, address,
            how to find, where we are, our stores, our shops, our offices, store locator, branches,
            store finder, find a store, plan your visit""",
        "fi": "sijainti, osoite, saapumi*, ajo ohje*, toimipis*, toimipai*, myymälät, löydät",
        "sv": "hitta hit, hitta till, hitta oss, vägbeskrivning, besök oss, butiker, adress",
        "de": "anfahrt*, anreise, standort*, lageplan, filialen, finden sie uns, wegbeschreibung",
        "fr": "accès, nous trouver, adresse, adresses, infos pratiques, informations pratiques",
        "da, no": "find os, find vej, finn oss, finn frem",
        "nl": "routebeschrijving, bereikbaarheid, locatie, vestigingen, adres",
        "es, it": "cómo llegar, dónde estamos, ubicación, dove siamo, come arrivare",
    },
    LEGAL_NOTICE: {"en": "imprint, legal notice", "de": "impressum", "fr": "mentions légales"},
    HOURS: {
        "en": "hours, opening times, visit",
        "fi": "aukiolo*",
        "sv, da, no": "öppettider, åbningstider, åpningstider",
        "de, nl": "öffnungszeiten, oeffnungszeiten, openingstijden",
        "fr, es, it": "horaires, horario*, orari",
    },
    ABOUT: {
        "en": "about, aboutus, who we are, info",
        "fi": "meistä, yritys, tietoa",
        "sv, da, no": "om oss, om os",
        "de, nl": "über uns, ueber uns, over ons",
        "fr, es, it": "à propos, qui sommes nous, quiénes somos, chi siamo",
    },
}
FALSE_FRIENDS = (
    "contact lens*, kontaktlins*, email address, e mail address, ip address, address book"
)
MOST_LINKS = 5
LONGEST_LABEL, LONGEST_LABEL_WORDS = 60, 6
"""A longer link text or file name is a headline that happens to use the word."""
PATH_WEIGHT = 0.8
EXTRA_WORD_COST = 0.12
"""So that "Contact" beats "Contact our press office", and "Contact us" still beats "About"."""
DEPTH_COST = 0.01
OWN_BRANCH_BONUS = 0.3
"""From a chain's /turku, /turku/contact has the branch's address and /contact the head office's."""
FORM_COST = 0.6
"""A contact form seldom shows an address; the legal notice beside it must."""

_NOT_A_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|vcf|docx?|zip)$", re.IGNORECASE)
_FORM = re.compile(r"form(?:ular|ulaire|ulär)?\b|lomake", re.IGNORECASE)
_PAGE_SUFFIX = re.compile(r"\.\w{2,5}$")


def _pattern(phrases: str) -> str:
    return "|".join(
        " ".join(words(phrase)) + (r"\w*" if phrase.endswith("*") else "")
        for phrase in phrases.split(",")
    )


_PROMISES = [
    (worth, re.compile(rf"\b(?:{_pattern(','.join(by_language.values()))})\b"))
    for worth, by_language in PHRASES.items()
]
_FALSE_FRIENDS = re.compile(rf"\b(?:{_pattern(FALSE_FRIENDS)})\b")


def contact_links(page: Page) -> list[str]:
    """Other pages of the same site, likeliest first."""
    site, here = site_of(page.url), _path(page.url)
    found: dict[str, tuple[float, str]] = {}
    for link in page.links:
        path = link.href.partition("#")[0].partition("?")[0].rstrip("/")
        file_name = _PAGE_SUFFIX.sub("", unquote(path.rpartition("/")[2]))
        query = link.href.partition("?")[2].rpartition("=")[2]  # As in "index.php?page=contact".
        score = _promise(_label(link)) + PATH_WEIGHT * (_promise(file_name) or _promise(query))
        if not score or _NOT_A_PAGE.search(path) or not (url := page.resolve(link.href)):
            continue
        url = urldefrag(url).url
        if site_of(url) == site and (path := _path(url)) != here:
            score += OWN_BRANCH_BONUS * (bool(here) and path.startswith(f"{here}/"))
            score -= DEPTH_COST * path.count("/") + FORM_COST * bool(_FORM.search(path))
            found[path] = max(found.get(path, (score, url)), (score, url), key=itemgetter(0))
    return [url for _, url in sorted(found.values(), key=itemgetter(0), reverse=True)[:MOST_LINKS]]


def _path(url: str) -> str:
    """What tells the pages of one site apart."""
    parts = urlsplit(url)
    return parts.path.rstrip("/") + (f"?{parts.query}" if parts.query else "")


def _label(link: Link) -> str:
    if link.text:
        return link.text
    image = next(link.element.iter("img"), link.element)
    return image.get("alt") or link.element.get("aria-label") or link.element.get("title", "")


def _promise(label: str) -> float:
    found = words(label) if 0 < len(label) <= LONGEST_LABEL else []
    if not 0 < len(found) <= LONGEST_LABEL_WORDS:
        return 0
    text = " ".join(found)
    if _FALSE_FRIENDS.search(text):
        return 0
    for worth, pattern in _PROMISES:
        if match := pattern.search(text):
            return worth * (1 - EXTRA_WORD_COST * (len(found) - len(match[0].split())))
    return 0
