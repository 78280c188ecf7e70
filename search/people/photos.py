"""Redraws an uploaded photo, upright and in sRGB. Nothing of the file but its pixels survives."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from typing import IO

import pi_heif
from django.utils.translation import gettext as _
from PIL import Image, ImageCms, ImageOps
from PIL.ExifTags import Base

from gazetteer.geometry import Point
from search.errors import SearchError
from search.people import limits
from search.people.exif import position_in, time_in
from search.runtime.workers import Limits, OverLimitError, WorkerLostError, page_workers

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")
LONGEST_SIDE, THUMBNAIL_SIDE = 1600, 360
QUALITY = 85
LIMITS = Limits(seconds=20, megabytes=1000)

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

# The largest picture allowed takes some hundreds of megabytes while it is redrawn.
_one_at_a_time = threading.Lock()


class PhotoError(SearchError):
    """The file can't be used as a photo."""


@dataclass(frozen=True, slots=True)
class Photo:
    whole: bytes
    thumbnail: bytes
    width: int
    height: int
    point: Point | None
    taken_at: datetime | None


def read_photo(file: IO[bytes]) -> Photo:
    try:
        with _one_at_a_time:
            return page_workers.run(_photo_in, file.read(), LIMITS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning, OverLimitError) as error:
        raise PhotoError(_("This picture has too many pixels. Send a smaller copy.")) from error
    except WorkerLostError as error:
        raise PhotoError(_("The server could not read your photo just now. Try again.")) from error
    except Exception as error:  # Each of pillow's decoders fails in ways of its own.
        message = _("This file is damaged, or is not a JPEG, HEIC, PNG, WebP or AVIF picture.")
        raise PhotoError(message) from error


def position_of(file: IO[bytes]) -> Point | None:
    """The start of a JPEG is enough, but a PNG may have its notes after the pixels."""
    with suppress(Exception), _one_at_a_time:  # `read_photo` will name the fault.
        return page_workers.run(_position_in, file.read(), LIMITS)
    return None


def _photo_in(content: bytes) -> Photo:
    original = _open(content)
    picture = _redraw(original)
    exif = _exif_of(original)
    picture = _upright(picture, exif)
    square = ImageOps.fit(picture, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return Photo(_jpeg(picture), _jpeg(square), *picture.size, position_in(exif), time_in(exif))


def _position_in(content: bytes) -> Point | None:
    return position_in(_exif_of(_open(content)))


def _open(content: bytes) -> Image.Image:
    original = Image.open(BytesIO(content), formats=FORMATS)
    if original.width * original.height > _most_pixels(original):
        raise Image.DecompressionBombError
    return original


def _most_pixels(original: Image.Image) -> int:
    if original.format == "HEIF":
        return limits.HEIC_PIXELS
    is_plain_jpeg = original.format in ("JPEG", "MPO") and not original.info.get("progressive")
    return limits.JPEG_PIXELS if is_plain_jpeg else limits.OTHER_PIXELS


def _redraw(original: Image.Image) -> Image.Image:
    scale = min(1, LONGEST_SIDE / max(original.size))
    size = max(1, round(original.width * scale)), max(1, round(original.height * scale))
    original.draft("RGB", size)
    mode = "RGBA" if original.has_transparency_data else "RGB"
    small = (original if original.mode == mode else original.convert(mode)).resize(size)
    picture = Image.new("RGB", size, "white")
    picture.paste(small, mask=small if mode == "RGBA" else None)
    # Phones shoot in Display P3, which looks faded once its profile is gone.
    if profile := original.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(picture, BytesIO(profile), srgb, inPlace=True)
    return picture


def _exif_of(original: Image.Image) -> Image.Exif:
    """Damaged notes do not spoil a good picture."""
    with suppress(Exception):
        return original.getexif()
    return Image.Exif()


def _upright(picture: Image.Image, exif: Image.Exif) -> Image.Image:
    if (orientation := exif.get(Base.Orientation)) in range(2, 9):
        picture.getexif()[Base.Orientation] = orientation
    return ImageOps.exif_transpose(picture)


def _jpeg(picture: Image.Image) -> bytes:
    file = BytesIO()
    picture.info.clear()
    picture.save(file, "JPEG", quality=QUALITY, optimize=True)
    return file.getvalue()
