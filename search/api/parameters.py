"""The parameters of the routes, as OpenAPI shows them. `search.request` checks their values."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, Field, model_validator

from gazetteer.map_links import MAX_LINK_CHARS
from search import request
from search.request import Sort

MAX_LOCATIONS = 20
Text = Annotated[str, Field(json_schema_extra={"minLength": 1, "maxLength": MAX_LINK_CHARS})]
"""Only a link to a map may be longer than `request.MAX_TEXT_CHARS`."""


def _between(minimum: int, maximum: int, description: str, default: int | None = None) -> Any:
    bounds: dict[str, Any] = {"minimum": minimum, "maximum": maximum}
    return Field(default, description=description, json_schema_extra=bounds)


class Format(StrEnum):
    GEOJSON = "geojson"
    GPX = "gpx"
    CSV = "csv"


class PositionParameters(BaseModel):
    lat: float | None = _between(-90, 90, "Latitude in WGS84 degrees")
    lon: float | None = _between(-180, 180, "Longitude in WGS84 degrees")

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Drops empty fields, which forms and OpenSearch clients send for missing values."""
        return {name: value for name, value in given.items() if value != "" or name == "q"}


class GeocodeParameters(PositionParameters):
    q: Text = Field(
        description="A town, postcode, address, named place or map link", examples=["Joensuu"]
    )
    limit: int = _between(1, MAX_LOCATIONS, "How many at most", 5)


class Search(PositionParameters):
    q: str = Field(
        "",
        description="What to find. “pizza in Turku” sets the place. Without it, every place"
        " in bbox is listed, the most notable first.",
        examples=["pizza"],
        json_schema_extra={"maxLength": MAX_LINK_CHARS},
    )
    # It has no example: the docs' page would fill that in, over a position that is typed there.
    near: Text | None = Field(
        None,
        description="A town such as Mopsiville, a postcode, an address, a named place, a link to"
        " a map or a Plus Code. It overrides lat and lon.",
    )
    bbox: str | None = Field(
        None,
        description="west,south,east,north, in place of the radius. If west is greater than east,"
        " it spans the date line.",
    )
    radius: float | None = _between(
        1, request.MAX_RADIUS_M, f"In metres; {request.DEFAULT_RADIUS_M} by default"
    )
    sort: Sort = Sort.BEST
    open_now: bool = Field(False, description="Only places known to be open")
    open_at: str | None = Field(
        None,
        description="Only those open at a local time, such as 21:30, sunday, 2027-01-31T21:30,"
        " weekend, friday after 22:00 or always",
    )
    with_: str | None = Field(
        None, alias="with", description="Only those with these facts, such as vegan,wheelchair"
    )
    without: str | None = Field(
        None, description="Kinds, facts or names to leave out, such as pizza,smoking,Starbucks"
    )
    max_price: float | None = _between(
        0, request.MAX_PRICE, "The highest price of a matching item, in the local currency"
    )
    limit: int = _between(1, request.MAX_LIMIT, "How many at most", request.DEFAULT_LIMIT)
    offset: int = _between(0, request.MAX_OFFSET, "How many to skip", 0)


class FormattedSearch(Search):
    format: Format = Format.GEOJSON
