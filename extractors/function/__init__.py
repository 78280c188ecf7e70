"""The function of a page: a single service's, a brand's, a directory, or none of these."""

from collections.abc import Sequence
from dataclasses import dataclass

from extractors.function import vocabulary as marks
from extractors.function.genre import GenreModel, shipped_model, total, weighed
from extractors.function.ownership import directory_signs
from extractors.function.reviews import Subject, reviewed_subject
from extractors.function.signs import Signs, signs_of
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import Candidate, FoundAddress, Function
from extractors.services.entries import Entry
from gazetteer.lookup import Lookup

# These are logs of odds. Doubt favours the business.
READING = 0.3
SURELY_READING = 1.0
"""For a page with an address in a sentence, to take that for someone else's."""
PUBLISHER = -1.0
SURELY_PUBLISHER = 1.0
"""For a page with the site's own address, to take that for an editorial office."""
SHORTEST_GUIDE = 3
"""An article that lists this many places under their names is a directory."""
NAME_REACH = 2
MOST_REASONS = 12


@dataclass(frozen=True, slots=True)
class Verdict:
    function: Function
    rule: str
    signs: Signs
    mentioned: Sequence[FoundAddress] = ()
    """Addresses that are neither the page's services nor entries of its list."""
    subject: Subject | None = None
    """The business that the page is about, where the site is a third party's."""

    def explanation(self) -> list[Candidate]:
        heaviest = sorted(self.signs.items(), key=lambda sign: -abs(sign[1]))[:MOST_REASONS]
        reasons = [f"{sign} {weight:+.2f}" for sign, weight in heaviest if weight]
        return [Candidate(self.function, total(self.signs), (self.rule, *reasons))]


def classify(
    page: Page,
    things: Sequence[Thing],
    addresses: Sequence[FoundAddress],
    entries: Sequence[Entry],
    site_name: str,
    lookup: Lookup,
    model: GenreModel | None = None,
) -> Verdict:
    """`model` is for cross-validation."""
    model = model or shipped_model()
    signs = signs_of(page, things, site_name)
    reading, publisher = weighed(signs, model.reading), weighed(signs, model.publisher)
    if not addresses:
        is_reading = total(reading) > READING or total(publisher) > SURELY_PUBLISHER
        function = Function.NON_SERVICE if is_reading else Function.SINGLE
        return Verdict(function, "no address", reading)
    is_others_words = total(publisher) > PUBLISHER and not marks.OTHERS_WORDS.isdisjoint(signs)
    if not is_others_words and (subject := reviewed_subject(page, things, addresses, entries)):
        others = [found for found in addresses if found is not subject.found]
        return Verdict(Function.SINGLE, "a third party's page about one place", {}, others, subject)

    listed = [entry for entry in entries if not entry.in_frame]
    declared = [found for found in addresses if not found.mentions]
    mentioned = []
    if total(publisher) > PUBLISHER:
        mentioned = [entry.found for entry in listed if not _is_imprint(page, entry, site_name)]
    elif total(reading) > SURELY_READING:
        mentioned = [entry.found for entry in listed if _is_told_of(page, entry, site_name)]
    own = {id(found) for found in addresses} - {id(found) for found in mentioned}
    is_non_service = not own or total(publisher) > SURELY_PUBLISHER

    if len(listed) + len(declared) > 1 and not is_others_words:
        ownership = directory_signs(page, site_name, listed, declared, lookup)
        headed = [e for e in listed if e.title and (e.title.is_styled or not e.in_prose)]
        is_guide = len(headed) + len(declared) >= SHORTEST_GUIDE
        if total(ownership) > 0 and (is_guide or not (is_non_service or mentioned)):
            return Verdict(Function.DIRECTORY, "a list of other people's services", ownership)
    if is_non_service or (mentioned and total(publisher) > PUBLISHER):
        shares = max(reading, publisher, key=total)
        return Verdict(Function.NON_SERVICE, "a text that only mentions its addresses", shares)
    function = Function.BRAND if len(own) > 1 else Function.SINGLE
    return Verdict(function, "the addresses are the site owner's", publisher, mentioned)


def _is_imprint(page: Page, entry: Entry, site_name: str) -> bool:
    """Whether it stands apart, under the site's name or "Visit us", as after a press release."""
    near = page.lines[max(0, entry.mention.start - NAME_REACH) : entry.mention.stop]
    labels = (site_name.lower(), *marks.INVITATIONS) if site_name else marks.INVITATIONS
    return not entry.in_prose and any(
        line.text.lower().startswith(labels) and line.element.tag != "h1" for line in near
    )


def _is_told_of(page: Page, entry: Entry, site_name: str) -> bool:
    """Whether a writer tells of the address, and does not say where to find the site's owner."""
    sentence = page.text_of(entry.mention)[:1000]
    is_own = (site_name and site_name in sentence) or marks.OWN_VOICE & {*sentence.lower().split()}
    return entry.in_prose and not is_own
