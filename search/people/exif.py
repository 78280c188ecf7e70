"""Reads a photo's position and time from its EXIF data. Invalid values count as missing."""

from contextlib import suppress
from datetime import datetime

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from gazetteer.geometry import Point

_INVALID_EXIF_ERRORS = (ArithmeticError, LookupError, OSError, TypeError, ValueError)


def exif_position(exif: Image.Exif) -> Point | None:
    with suppress(*_INVALID_EXIF_ERRORS):
        gps = exif.get_ifd(IFD.GPSInfo)
        lat = _degrees(gps[GPS.GPSLatitude], gps[GPS.GPSLatitudeRef])
        lon = _degrees(gps[GPS.GPSLongitude], gps[GPS.GPSLongitudeRef])
        # A phone that withholds the position leaves zeros, or 0/0, in its place.
        if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon):
            return Point(lat, lon)
    return None


def exif_time(exif: Image.Exif) -> datetime | None:
    """Return when the photo was taken. The time is naive unless the camera gave an offset."""
    with suppress(*_INVALID_EXIF_ERRORS):
        details = exif.get_ifd(IFD.Exif)
        written = details.get(Base.DateTimeOriginal) or exif[Base.DateTime]
        clock = str(written).strip("\0 ").replace(":", "-", 2)
        offset = str(details.get(Base.OffsetTimeOriginal, "")).strip("\0 ")
        with suppress(ValueError):
            return datetime.fromisoformat(clock + offset)
        return datetime.fromisoformat(clock)
    return None


def _degrees(parts: tuple[float, float, float], hemisphere: str) -> float:
    degrees, minutes, seconds = map(float, parts)
    sign = {"N": 1, "E": 1, "S": -1, "W": -1}[hemisphere[:1].upper()]
    return sign * (degrees + minutes / 60 + seconds / 3600)
