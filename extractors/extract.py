"""Everything that a page says about its services, from all the extractors together."""

from collections.abc import Callable, Sequence

from extractors.addresses import find_addresses
from extractors.details import find_date, find_opening_hours, find_phone
from extractors.images import choose_images
from extractors.markup import read_markup
from extractors.names.title_tag import analyse_title_tag
from extractors.page import Page
from extractors.results import Extraction, Function, Service
from gazetteer.geometry import Point
from gazetteer.lookup import Lookup


def warm_up() -> None:
    """Loads what the first page would otherwise wait for."""


def extract(
    page: Page,
    lookup: Lookup,
    *,
    near: Point | None = None,
    site_names: Sequence[str] = (),
    load_image: Callable[[str], bytes | None] | None = None,
    explain: bool = False,
) -> Extraction:
    things = read_markup(page)
    addresses = find_addresses(page, things, lookup, near)
    pictures = choose_images(page, things, load_image)
    names = analyse_title_tag(page)
    name = names[0].value if names else None
    lines = range(len(page.lines))
    services = tuple(
        Service(
            name,
            found.address,
            found.pin,
            lines,
            find_phone(page, lines, found.address.country_code, found.thing),
            find_opening_hours(page, lines, found.thing),
            pictures.image,
        )
        for found in addresses
    )
    return Extraction(
        page.url,
        Function.BRAND if len(services) > 1 else Function.SINGLE,
        name,
        pictures.image,
        pictures.logo,
        find_date(page, things, bool(services)),
        services,
        {"name": names} if explain else {},
    )
