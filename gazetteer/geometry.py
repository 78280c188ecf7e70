"""Points and boxes on the globe, in WGS84 degrees."""

from dataclasses import dataclass
from math import asin, atan2, cos, degrees, radians, sin, sqrt

EARTH_RADIUS_M = 6_371_008.8


@dataclass(frozen=True, slots=True)
class Point:
    lat: float
    lon: float

    def distance_to(self, other: "Point") -> float:
        """Returns the great-circle distance in metres."""
        return self.distance_to_position(other.lat, other.lon)

    def distance_to_position(self, lat: float, lon: float) -> float:
        """Works like `distance_to`, for loops in which making points would take the most time."""
        north = sin(radians(lat - self.lat) / 2)
        east = sin(radians(lon - self.lon) / 2)
        haversine = north * north + cos(radians(self.lat)) * cos(radians(lat)) * east * east
        return 2 * EARTH_RADIUS_M * asin(min(1.0, sqrt(haversine)))

    def bearing_to(self, other: "Point") -> float:
        """Returns the bearing in degrees clockwise from north."""
        here, there, turn = radians(self.lat), radians(other.lat), radians(other.lon - self.lon)
        east = sin(turn) * cos(there)
        north = cos(here) * sin(there) - sin(here) * cos(there) * cos(turn)
        return degrees(atan2(east, north)) % 360


@dataclass(frozen=True, slots=True)
class Box:
    """An area between two meridians and two parallels. If west > east, it spans the date line."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, centre: Point, radius_m: float) -> "Box":
        """Returns the smallest box that holds the circle."""
        reach = radius_m / EARTH_RADIUS_M
        south, north = centre.lat - degrees(reach), centre.lat + degrees(reach)
        if south <= -90 or north >= 90:
            return cls(-180, max(south, -90), 180, min(north, 90))
        half_width = degrees(asin(min(1.0, sin(reach) / cos(radians(centre.lat)))))
        return cls(_wrap(centre.lon - half_width), south, _wrap(centre.lon + half_width), north)

    @property
    def centre(self) -> Point:
        width = self.east - self.west
        if self.west > self.east:
            width += 360
        return Point((self.south + self.north) / 2, _wrap(self.west + width / 2))

    def __contains__(self, point: Point) -> bool:
        return self.holds(point.lat, point.lon)

    def holds(self, lat: float, lon: float) -> bool:
        if not self.south <= lat <= self.north:
            return False
        if self.west > self.east:
            return lon >= self.west or lon <= self.east
        return self.west <= lon <= self.east

    def meets(self, other: "Box") -> bool:
        """Tells whether the two boxes overlap or touch."""
        if self.south > other.north or other.south > self.north:
            return False
        for a in self.split_at_date_line():
            for b in other.split_at_date_line():
                if a.west <= b.east and b.west <= a.east:
                    return True
        return False

    def split_at_date_line(self) -> list["Box"]:
        if self.west <= self.east:
            return [self]
        return [
            Box(self.west, self.south, 180, self.north),
            Box(-180, self.south, self.east, self.north),
        ]


def _wrap(lon: float) -> float:
    return lon if -180 <= lon <= 180 else (lon + 180) % 360 - 180
