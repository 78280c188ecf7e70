"""The marks of each kind of page. Words are in lower case and without accents."""

import re

NEWS_TYPES = frozenset(
    """newsarticle reportagenewsarticle opinionnewsarticle analysisnewsarticle reviewnewsarticle
    liveblogposting scholarlyarticle medicalscholarlyarticle newsmediaorganization""".split()
)
ARTICLE_TYPES = frozenset("article blogposting techarticle recipe podcastepisode blog".split())
FORUM_TYPES = frozenset("discussionforumposting qapage socialmediaposting".split())
PRODUCT_TYPES = frozenset("product productgroup".split())
NOT_LOCAL_TYPES = frozenset(
    "organization corporation newsmediaorganization onlinestore onlinebusiness service".split()
)
"""Any site may describe itself so; the other organisation types have a door."""

FORUM_SOFTWARE = re.compile(r"discourse|phpbb|vbulletin|xenforo|mybb|invision|flarum|nodebb|smf")
REFERENCE_SOFTWARE = re.compile(r"wiki|sphinx|docutils|mkdocs|docusaurus|gitbook|javadoc|doxygen")


def _words(*languages: str) -> frozenset[str]:
    return frozenset(" ".join(languages).split())


# Whole folders of the path, or labels of the host.
NEWS_PATHS = _words(
    "news story stories politics crime opinion local-news press-release",
    "uutiset uutinen kotimaa paikalliset nyheter artikel nachrichten lokales actualites",
)
ARTICLE_PATHS = _words(
    "blog blogs post posts article articles archive magazine guide guides tips insights",
    "blogi artikkeli artikkelit blogg magazin ratgeber",
)
FORUM_PATHS = _words(
    "forum forums thread threads viewtopic showthread discussion comments",
    "keskustelu keskustelut foorumi ketju trad thema",
)
REFERENCE_PATHS = _words("wiki wikipedia docs documentation api manual encyclopedia dictionary")
SHOP_PATHS = _words("product products itm item collections category dp tuote produkt")

FORUM_TITLE = re.compile(r"forums?\b|foorumi|keskustelu|\bthread\b|^re: |message board")
POST_LABEL = re.compile(
    r"\n(Reply|Quote|Posts:|Joined|Vastaa|Lainaa|Viestit:|Svara|Citera|Inlägg:|Antworten|Zitieren"
    r"|Beiträge:)"
)
"""A forum repeats these beside every post."""
ENCYCLOPEDIA = _words(
    "encyclopedia encyclopaedia", "tietosanakirja encyklopedi enzyklopädie encyclopédie"
)
NEWSPAPER_ENDINGS = tuple(
    """news times herald gazette tribune chronicle journal courier daily post echo observer
    sanomat uutiset lehti tidning tidningen nyheter bladet posten zeitung nachrichten anzeiger
    """.split()
)
BYLINE = re.compile(
    r"(?:[Bb]y|Written by|Von|Av|Text:|Teksti:?|Par) [A-ZÅÄÖ][\w.'’-]+ [A-ZÅÄÖ]"
    r"|(?:Published|Posted|Julkaistu|Publicerad|Veröffentlicht|Publié)\b.{0,24}\d"
)
REPORTED_SPEECH = _words(
    "said says told according police spokesperson spokesman spokeswoman reported officials",
    "kertoo sanoo kertoi mukaan poliisi poliisin säger uppger enligt polisen",
    "sagte sagt teilte laut polizei sprecher sprecherin selon",
)
OWN_VOICE = _words(
    "we our us",
    "meidän meiltä meille meillä olemme tarjoamme palvelemme sijaitsemme tervetuloa",
    "vi vår våra vårt oss välkommen wir unser unsere unserem unseren uns nous notre nos",
)
INVITATIONS = (
    "opening hours", "opening times", "free estimate", "free quote", "book a table",
    "appointment", "call us", "visit us", "our menu", "reservations", "aukioloajat", "avoinna",
    "varaa", "öppettider", "boka bord", "öffnungszeiten", "termin vereinbaren", "horaires",
)  # fmt: skip
"""What a business that wants callers or visitors writes."""

PRICE = re.compile(r"[$£€] ?\d|\d ?(?:€|kr\b)")

CONTACT_PATH = re.compile(r"/(?:contact(?:.?us)?|kontakt|yhteystiedot|impressum)(?:\.\w+|/)?$")
OWN_PLACES_PAGE = re.compile(
    r"contact|locations|our (?:stores|shops|offices)|branches|store.?(?:finder|locator)"
    r"|yhteystie|toimipis|myymal|kontakt|butiker|filial|standort|impressum|find.us"
)
LISTING_PAGE = re.compile(
    r"\b(?:best|top|directory|guide|list|listings?|near|places|things to|where to|members|parhaat"
    r"|parasta|hakemisto|yritykset|basta|besten?|verzeichnis|branchenbuch|meilleure?s|annuaire)\b"
    r"|^\d{1,3} "
)
