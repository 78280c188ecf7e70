"""Makes features simpler for the zooms that are farther out."""

from collections import defaultdict

import numpy as np
import shapely

from gazetteer.tiles.grid import MAX_ZOOM, pixel
from gazetteer.tiles.layers import Style
from gazetteer.tiles.shapes import as_array, merged, simple_parts
from gazetteer.tiles.store import Features

TOLERANCE_PIXELS = 0.35


def generalised(features: Features, zoom: int) -> Features:
    """Joins the lines of one style, and drops the points that make no visible difference."""
    if features.dimension == 0:
        return features
    if features.dimension == 1:
        features = _joined(features, zoom)
    if zoom == MAX_ZOOM:  # Its tiles are enlarged for all closer views.
        return features
    tolerance = TOLERANCE_PIXELS * pixel(zoom)
    shapes = shapely.simplify(features.shapes, tolerance, preserve_topology=False)
    parts, owners = simple_parts(shapes, features.dimension)
    return features.select(owners, parts)


def _joined(features: Features, zoom: int) -> Features:
    """A street is mapped in short ways, and its name would fit along none of them."""
    groups: defaultdict[Style, list[int]] = defaultdict(list)
    for at, style in enumerate(features.styles):
        groups[style.at_zoom(zoom)].append(at)
    shapes, styles = [], []
    for style, index in groups.items():
        lines = merged(features.shapes[np.array(index)])
        shapes += list(lines)
        styles += [style] * len(lines)
    return Features(1, as_array(shapes), styles)
