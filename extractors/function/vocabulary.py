"""The markup types, software names and words that mark each kind of page."""

import re
from functools import lru_cache

from gazetteer.locales import languages

NEWS_TYPES = frozenset(
    """newsarticle reportagenewsarticle opinionnewsarticle analysisnewsarticle reviewnewsarticle
    liveblogposting scholarlyarticle medicalscholarlyarticle newsmediaorganization""".split()
)
ARTICLE_TYPES = frozenset("article blogposting techarticle recipe podcastepisode blog".split())
FORUM_TYPES = frozenset("discussionforumposting qapage socialmediaposting".split())
PRODUCT_TYPES = frozenset("product productgroup".split())
LIST_TYPES = frozenset("collectionpage itemlist searchresultspage".split())
NOT_LOCAL_TYPES = frozenset(
    "organization corporation newsmediaorganization onlinestore onlinebusiness service".split()
)
"""Any site may describe itself with these. The other organisation types have premises."""

FORUM_SOFTWARE = re.compile(r"discourse|phpbb|vbulletin|xenforo|mybb|invision|flarum|nodebb|smf")
REFERENCE_SOFTWARE = re.compile(r"wiki|sphinx|docutils|mkdocs|docusaurus|gitbook|javadoc|doxygen")


NEWS_PATHS = languages.words("function.news_paths")
ARTICLE_PATHS = languages.words("function.article_paths")
FORUM_PATHS = languages.words("function.forum_paths")
REFERENCE_PATHS = languages.words("function.reference_paths")
SHOP_PATHS = languages.words("function.shop_paths")
OFFERS = languages.words("links.offer") - SHOP_PATHS
CONTACT_PATH = re.compile(rf"/{languages.any_of('function.contact_paths')}(?:\.\w+|/)?$")

FORUM_TITLE = re.compile(rf"{languages.any_of('function.forum_titles')}\b|^re: ")
REVIEW = re.compile(rf"\b{languages.any_of('function.reviews')}\b")
OWN_PLACES_PAGE = re.compile(languages.any_of("function.own_places"))
LISTING_PAGE = re.compile(rf"\b{languages.any_of('function.guides')}\b|^\d{{1,3}} ")

# These are compared with text that keeps its accents.
POST_LABEL = re.compile(rf"\n({'|'.join(languages.phrases('function.post_labels'))})")
BYLINE = re.compile(
    rf"(?:{'|'.join(languages.phrases('function.by'))}) [A-ZÅÄÖ][\w.'’-]+ [A-ZÅÄÖ]"
    rf"|(?:{'|'.join(languages.phrases('function.published'))})\b.{{0,24}}\d"
)
ENCYCLOPEDIA = languages.phrases("function.encyclopedia")
NEWSPAPER_ENDINGS = languages.phrases("function.newspapers")
REPORTED_SPEECH = frozenset(languages.phrases("function.reported_speech"))
OWN_VOICE = frozenset(languages.phrases("function.own_voice"))
INVITATIONS = languages.phrases("function.invitations")
NEWSPAPER_BEGINNINGS = languages.phrases("function.newspaper_beginnings")
PAST_DAY = re.compile(rf"\b(?:{'|'.join(languages.phrases('function.past_days'))})\b")
INCIDENTS = frozenset(languages.phrases("function.incidents"))
WRITERS_VOICE = frozenset(languages.phrases("function.writers_voice"))
NEWS_SECTIONS = frozenset(languages.phrases("function.news_sections"))
ADVICE = re.compile(rf"\b(?:{'|'.join(languages.phrases('function.advice'))})\b|^\d\d? ")
REVIEW_INVITATIONS = languages.phrases("function.review_invitations")
CURRENCIES = "$£€"

FORUM_AND_WIKI_FEATURES = frozenset(
    (
        "forum markup", "forum software", "forum URL", "forum in the title", "posts with replies",
        "wiki or manual software", "reference URL", "calls itself an encyclopedia",
    )
)  # fmt: skip
"""These features mark a forum or a work of reference, whose lists of places nobody updates."""


@lru_cache(maxsize=32)
def weekdays(language: str | None) -> set[str]:
    """Returns the full names of the weekdays, in every language if `language` is None."""
    days = set()
    for week in languages.values("hours.days", language).values():
        for spellings in languages.listed(week):
            days.add(spellings.split()[0])
    return days
