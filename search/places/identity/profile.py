"""What is compared of a listing. A million are made in a load, so most of it is worked out late."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from math import cos, hypot, radians

from django.utils.functional import cached_property

from extractors.html.urls import domain_of, site_of
from extractors.portals import is_portal
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Precision
from search.models import Authority, Listing, SourceName
from search.places.findings import JUDGED_SOURCE
from search.places.identity.grounds import grounds_of
from search.places.identity.names import name_words
from search.query.kinds import Kind, kinds_tagged
from search.query.languages import text_languages
from search.query.named_kinds import kinds_named

# This is how far a pin may be from the place itself.
UNCERTAINTY_M = {
    Precision.HOUSE: 40,
    Precision.STREET: 1_000,
    Precision.POSTCODE: 8_000,
    Precision.TOWN: 20_000,
}
METRES_PER_DEGREE = 111_200
PHONE_DIGITS = 7
"""The end of a number is the same with or without the codes of its country and area."""
# These say that something stands there, and not what it is used for.
_VAGUE_TAGS = ("building=", "landuse=", "shop=yes", "office=yes", "office=company")


@dataclass(eq=False)
class Profile:
    """The fields are a listing's. One profile stands for its key in every data set."""

    pk: int
    key: str
    place_id: str
    source: str
    authority: int
    dataset: str
    page: str
    anchor: str
    tied_to: str
    name: str
    other_names: str
    street: str
    housenumber: str
    postcode: str
    city: str
    country_code: str
    door: str
    site: str
    cell: int
    lat: float
    lon: float
    precision: str
    outline: Sequence[float] | None
    phone: str
    url: str
    categories: str
    closed: bool
    supplier: str

    def __post_init__(self) -> None:
        self.is_web = self.source == SourceName.WEB
        if self.source == JUDGED_SOURCE:
            # A doubted pin is compared where it lies, so that the order of loading does not matter.
            self.precision = Precision.HOUSE
        self.lists = {self.page or self.dataset or self.source}
        """These pages, data sets or directory have it. As a rule, each lists a place once."""

    @classmethod
    def of(cls, listing: Listing) -> "Profile":
        return cls(*(getattr(listing, name) for name in COLUMNS))

    @property
    def is_exact(self) -> bool:
        return self.precision == Precision.HOUSE

    @property
    def uncertainty_m(self) -> int:
        return UNCERTAINTY_M[Precision(self.precision)]

    @property
    def phone_ending(self) -> str:
        return self.phone[-PHONE_DIGITS:]

    @cached_property
    def words(self) -> tuple[str, ...]:
        return name_words(self.name)

    @cached_property
    def spelling(self) -> str:
        return "".join(self.words)

    @cached_property
    def spellings(self) -> set[str]:
        """Returns each of its names with the words run together."""
        names = [self.name, *self.other_names.split("\n")]
        return {"".join(name_words(name)) for name in names} - {""}

    @cached_property
    def domain(self) -> str:
        """Returns its own site's domain. A portal, or the guide that lists it, does not count."""
        is_guides = self.authority == Authority.THIRD_PARTY and site_of(self.url) == self.publisher
        if not self.url or is_guides or is_portal(self.url):
            return ""
        return domain_of(self.url)

    @cached_property
    def publisher(self) -> str:
        """All the pages of one site have one publisher. Any other listing is its own."""
        return self.site if self.is_web else self.key

    @cached_property
    def tags(self) -> list[str]:
        return [tag for tag in self.categories.split() if not tag.startswith(_VAGUE_TAGS)]

    @cached_property
    def kinds(self) -> set[Kind]:
        """Returns the kinds that its tags tell, or else those that its name tells."""
        if self.tags:
            return set(kinds_tagged(" ".join(self.tags)))
        return set(self.kinds_in(self.name))

    @property
    def families(self) -> set[str]:
        """Returns the groups of its kinds, such as food or health."""
        return {kind.icon for kind in self.kinds}

    @cached_property
    def grounds(self) -> str:
        return grounds_of(self.tags)

    @cached_property
    def is_minor(self) -> bool:
        """A stop, a dock or a cash machine is often named after its neighbour."""
        kinds = kinds_tagged(self.tags[0]) if self.tags else ()
        return bool(kinds) and kinds[0].minor

    def kinds_in(self, text: str) -> tuple[Kind, ...]:
        """Returns the kinds that a part of its name tells, in the languages of its country."""
        return kinds_named(text, text_languages(self.country_code, None))

    def metres_to(self, other: "Profile") -> float:
        """Measures the distance as on a flat map."""
        across = ((self.lon - other.lon + 180) % 360 - 180) * cos(radians(self.lat))
        return METRES_PER_DEGREE * hypot(across, self.lat - other.lat)

    def holds(self, other: "Profile") -> bool:
        """Whether the other's pin lies inside this one's building or grounds."""
        return bool(self.outline) and Point(other.lat, other.lon) in Box(*self.outline or ())


COLUMNS = tuple(field.name for field in fields(Profile))
