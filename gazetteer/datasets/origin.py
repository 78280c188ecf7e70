"""Says where a downloaded data set came from, so that a newer release can be fetched."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Self

from gazetteer.geometry import Point


class Publisher(StrEnum):
    GEOFABRIK = "Geofabrik"
    GEONAMES = "GeoNames"
    OVERTURE = "Overture"


@dataclass(frozen=True, slots=True)
class Origin:
    """It holds no URL, so that updates follow the settings when those name another mirror."""

    publisher: Publisher
    subject: str
    """This is a region's id, a country's code, or Overture's "place" or "address"."""
    centre: Point | None = None
    radius_m: int = 0
    validator: str = ""
    """This is the ETag or Last-Modified header that the file came with, if any."""
    published: str = ""
    """This is the ISO date on which the publisher last changed the file, if it told."""
    checked: datetime = field(default_factory=lambda: datetime.now(UTC))
    """At this time the publisher had nothing newer."""
    is_automatic: bool = True
    """The server looks for a newer release every month."""

    def is_same_source(self, other: "Origin") -> bool:
        same_subject = (self.publisher, self.subject) == (other.publisher, other.subject)
        return same_subject and (self.centre, self.radius_m) == (other.centre, other.radius_m)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {
            "publisher": Publisher(fields["publisher"]),
            "centre": fields["centre"] and Point(**fields["centre"]),
            "checked": datetime.fromisoformat(fields["checked"]),
        }
        return cls(**fields | typed)
