"""Classifies a page by function: a single service, a brand, a directory, or none of these."""

from collections.abc import Sequence
from dataclasses import dataclass

from extractors.function import vocabulary
from extractors.function.features import Features, page_features
from extractors.function.genre import GenreModel, contributions, shipped_model, total
from extractors.function.ownership import directory_scores
from extractors.function.reviews import Subject, reviewed_subject
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import Candidate, FoundAddress, Function
from extractors.services.entries import Entry
from gazetteer.lookup import Lookup

# These thresholds are log-odds. In doubt, a page counts as a business's.
MIN_ARTICLE_SCORE = 0.3
MIN_SURE_ARTICLE_SCORE = 1.0
"""Above this, an address inside a sentence is taken for someone else's."""
MIN_PUBLISHER_SCORE = -1.0
MIN_SURE_PUBLISHER_SCORE = 1.0
"""Above this, even the site's own address is taken for an editorial office."""
MIN_GUIDE_ENTRIES = 3
"""An article that lists this many places under their names is a directory."""
MAX_LINES_TO_NAME = 2
MAX_REASONS = 12


@dataclass(frozen=True, slots=True)
class Verdict:
    function: Function
    rule: str
    features: Features
    mentioned: Sequence[FoundAddress] = ()
    """These addresses are neither the page's services nor entries of its list."""
    subject: Subject | None = None
    """This is the business that the page is about, if the site is a third party's."""

    def explanation(self) -> list[Candidate]:
        heaviest = sorted(self.features.items(), key=lambda feature: -abs(feature[1]))[:MAX_REASONS]
        reasons = []
        for feature, weight in heaviest:
            if weight:
                reasons.append(f"{feature} {weight:+.2f}")
        return [Candidate(self.function, total(self.features), (self.rule, *reasons))]


def classify(
    page: Page,
    things: Sequence[Thing],
    addresses: Sequence[FoundAddress],
    entries: Sequence[Entry],
    site_name: str,
    lookup: Lookup,
    model: GenreModel | None = None,
) -> Verdict:
    """Returns the page's function, with the reasons. Cross-validation passes its own `model`."""
    model = model or shipped_model()
    features = page_features(page, things, site_name)
    article, publisher = (
        contributions(features, model.reading),
        contributions(features, model.publisher),
    )
    may_be_publisher = total(publisher) > MIN_PUBLISHER_SCORE
    is_publisher = total(publisher) > MIN_SURE_PUBLISHER_SCORE
    if not addresses:
        if is_publisher or total(article) > MIN_ARTICLE_SCORE:
            return Verdict(Function.NON_SERVICE, "no address", article)
        return Verdict(Function.SINGLE, "no address", article)
    is_forum_or_wiki = may_be_publisher and not vocabulary.FORUM_AND_WIKI_FEATURES.isdisjoint(
        features
    )
    if not is_forum_or_wiki:
        subject = reviewed_subject(page, things, addresses, entries)
        if subject:
            others = [found for found in addresses if found is not subject.found]
            rule = "a third party's page about one place"
            return Verdict(Function.SINGLE, rule, {}, others, subject)

    listed = [entry for entry in entries if not entry.in_frame]
    declared = [found for found in addresses if not found.mentions]
    mentioned = _mere_mentions(page, listed, site_name, total(article), may_be_publisher)
    own = set(map(id, addresses)) - set(map(id, mentioned))
    is_non_service = not own or is_publisher

    if len(listed) + len(declared) > 1 and not is_forum_or_wiki:
        ownership = directory_scores(page, site_name, listed, declared, lookup)
        is_guide = _count_titled(listed) + len(declared) >= MIN_GUIDE_ENTRIES
        if total(ownership) > 0 and (is_guide or not (is_non_service or mentioned)):
            return Verdict(Function.DIRECTORY, "a list of other people's services", ownership)
    if is_non_service or (mentioned and may_be_publisher):
        stronger = max(article, publisher, key=total)
        return Verdict(Function.NON_SERVICE, "a text that only mentions its addresses", stronger)
    function = Function.BRAND if len(own) > 1 else Function.SINGLE
    return Verdict(function, "the addresses are the site owner's", publisher, mentioned)


def _mere_mentions(
    page: Page,
    entries: Sequence[Entry],
    site_name: str,
    article_score: float,
    may_be_publisher: bool,
) -> list[FoundAddress]:
    """Returns the addresses that the page only writes about."""
    if may_be_publisher:
        return [entry.found for entry in entries if not _is_imprint(page, entry, site_name)]
    if article_score > MIN_SURE_ARTICLE_SCORE:
        return [entry.found for entry in entries if _is_third_party_mention(page, entry, site_name)]
    return []


def _count_titled(entries: Sequence[Entry]) -> int:
    count = 0
    for entry in entries:
        if entry.title and (entry.title.is_styled or not entry.in_prose):
            count += 1
    return count


def _is_imprint(page: Page, entry: Entry, site_name: str) -> bool:
    """Returns whether the address stands under the site's name or "Visit us", outside a sentence.

    The address after a press release does.
    """
    if entry.in_prose:
        return False
    labels = vocabulary.INVITATIONS
    if site_name:
        labels = (site_name.lower(), *labels)
    for line in page.lines[max(0, entry.mention.start - MAX_LINES_TO_NAME) : entry.mention.stop]:
        if line.text.lower().startswith(labels) and line.element.tag != "h1":
            return True
    return False


def _is_third_party_mention(page: Page, entry: Entry, site_name: str) -> bool:
    """Returns whether the address is in a sentence that is not about the site's owner."""
    sentence = page.text_of(entry.mention)[:1000]
    is_own = (site_name and site_name in sentence) or vocabulary.OWN_VOICE & {
        *sentence.lower().split()
    }
    return entry.in_prose and not is_own
