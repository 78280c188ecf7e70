"""Made-up maps, loaded as an operator's would be."""

from xml.sax.saxutils import quoteattr

from search.sources.map_data.store import dataset_store
from tests.support.places import JOENSUU, north_of


def load_places(folder, *places, origin=JOENSUU, name="map.osm"):
    """Each is its metres north of the origin, and its tags as "name=Muki | amenity=cafe"."""
    nodes = []
    for number, (metres, tags) in enumerate(places, 1):
        point, pairs = north_of(origin, metres), (tag.split("=", 1) for tag in tags.split(" | "))
        written = "".join(f"<tag k={quoteattr(k)} v={quoteattr(v)}/>" for k, v in pairs)
        nodes.append(f'<node id="{number}" lat="{point.lat}" lon="{point.lon}">{written}</node>')
    path = folder / name
    path.write_text(f'<?xml version="1.0"?><osm version="0.6">{"".join(nodes)}</osm>', "utf-8")
    return dataset_store().load(path).dataset
