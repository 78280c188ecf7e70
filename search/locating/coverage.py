"""Tells where data has been loaded."""

from gazetteer.datasets.area import has_businesses
from gazetteer.gazetteer import Gazetteer
from gazetteer.geometry import Point


def is_covered(gazetteer: Gazetteer, point: Point) -> bool:
    """Tells whether streets, houses or Overture's places are known around the point."""
    return gazetteer.covers(point) or has_businesses(gazetteer.datasets, point)
