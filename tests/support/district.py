"""A made-up map of a few streets in Joensuu, with houses and named places."""

from xml.sax.saxutils import quoteattr

from gazetteer.geometry import Point
from search.sources.map_data.store import dataset_store
from tests.support.places import JOENSUU, north_of

KUOPIO = Point(62.8924, 27.6770)


def _house(street, number, postcode="80100", city="Joensuu"):
    return (
        f"addr:street={street} | addr:housenumber={number}"
        f" | addr:postcode={postcode} | addr:city={city}"
    )


NODES = [
    (north_of(JOENSUU, 400), _house("Tikkakuja", "7")),
    (north_of(JOENSUU, 430), _house("Tikkakuja", "7 B")),
    (north_of(JOENSUU, 460), _house("Tikkakuja", "51")),
    (north_of(JOENSUU, 900), _house("Via Giovanni Giolitti", "3")),
    (north_of(JOENSUU, 1200), _house("Baker Street", "221")),
    (north_of(KUOPIO, 100), _house("Tikkakuja", "7", "70100", "Kuopio")),
    (
        north_of(JOENSUU, 500),
        "name=Taidemuseo Onni | name:en=Onni Art Museum | tourism=museum | wikidata=Q1 | "
        + _house("Tikkakuja", "9"),
    ),
    (north_of(JOENSUU, 520), "name=Onni Bistro | amenity=restaurant | cuisine=regional"),
    (north_of(JOENSUU, 600), "name=Mokkapala | amenity=cafe"),
    (north_of(KUOPIO, 150), "name=Mokkapala | amenity=cafe"),
    (north_of(JOENSUU, 405), "amenity=toilets"),
    (north_of(JOENSUU, 700), "name=Tikkala | place=suburb"),
    (north_of(JOENSUU, 920), _house("Via Giovanni Giolitti", "3/a")),
    (north_of(JOENSUU, 1250), "name=The Baker | amenity=pub"),
]
STREET = "highway=residential | name=Tikkakuja | name:sv=Spettgränd"


def load_district(folder):
    """A node's id is its place in `NODES`, from 1."""
    elements = []
    for number, (point, tags) in enumerate(NODES, 1):
        elements.append(_node(number, point, tags))
    for number, metres in ((101, 300), (102, 620)):
        point = north_of(JOENSUU, metres)
        elements.append(_node(number, Point(point.lat, point.lon + 0.0004), "source=survey"))
    elements.append(f'<way id="1"><nd ref="101"/><nd ref="102"/>{_tags(STREET)}</way>')
    path = folder / "district.osm"
    path.write_text(f'<?xml version="1.0"?><osm version="0.6">{"".join(elements)}</osm>', "utf-8")
    dataset_store().load(path)


def _node(number, point, tags):
    return f'<node id="{number}" lat="{point.lat:.7f}" lon="{point.lon:.7f}">{_tags(tags)}</node>'


def _tags(text):
    pairs = (tag.split("=", 1) for tag in text.split(" | "))
    return "".join(f"<tag k={quoteattr(key)} v={quoteattr(value)}/>" for key, value in pairs)
