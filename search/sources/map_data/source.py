"""A loaded data set as a source."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple

from extractors.html.urls import web_url
from gazetteer.lookup import PointOfInterest
from search.models import Authority, Listing
from search.places.identity import digest
from search.sources.contract import Source


class MapData(Source[Iterable[PointOfInterest]]):
    authority = Authority.MAP

    def __init__(self, dataset_id: str, name: str, credit: str, licence: str) -> None:
        self.dataset_id, self.name, self.credit, self.licence = dataset_id, name, credit, licence

    def read(self, item: Iterable[PointOfInterest]) -> Iterator[Listing]:
        return map(self._listing, item)

    def _listing(self, point: PointOfInterest) -> Listing:
        tags = point.tags
        attributes = (
            f"{key}={value.strip().lower()}"
            for key in ("cuisine", "sport")
            for value in tags.get(key, "").split(";")
            if value.strip()
        )
        categories = (tag.replace(" ", "_") for tag in (*point.categories, *attributes))
        site = tags.get("website", "").partition(";")[0]
        return Listing(
            key=digest("map", point.id),
            dataset=self.dataset_id,
            name=point.name,
            other_names="\n".join(point.other_names),
            outline=astuple(point.outline) if point.outline else None,
            url=web_url(site if ":" in site else f"https://{site}") or "",
            phone=_phone(tags.get("phone", ""), point.address.country_code),
            opening_hours=tags.get("opening_hours", ""),
            categories=" ".join(dict.fromkeys(categories)),
            heading=tags.get("brand", ""),
            passages=" ".join(tags.get("description", "").split()),
            updated=point.updated,
            closed=point.closed,
            prominence=point.prominence,
        ).at(point.point, point.address)


def _phone(written: str, country_code: str | None) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse(written.partition(";")[0], country_code)
    except phonenumbers.NumberParseException:
        return ""
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
