"""Re-encodes an uploaded photo, upright and in sRGB. Only its pixels are kept, no metadata."""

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
from search.people.exif import exif_position, exif_time
from search.runtime.workers import Limits, OverLimitError, WorkerLostError, page_workers

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")
MAX_SIDE_PX = 1600
THUMBNAIL_SIDE_PX = 360
JPEG_QUALITY = 85
WORKER_LIMITS = Limits(seconds=20, megabytes=1000)

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

# The largest picture allowed takes some hundreds of megabytes while it is decoded.
_decoding_lock = threading.Lock()


class PhotoError(SearchError):
    """The file can't be used as a photo."""


@dataclass(frozen=True, slots=True)
class Photo:
    full_size: bytes
    thumbnail: bytes
    width: int
    height: int
    point: Point | None
    taken_at: datetime | None


def read_photo(file: IO[bytes]) -> Photo:
    try:
        with _decoding_lock:
            return page_workers.run(_decode_photo, file.read(), WORKER_LIMITS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning, OverLimitError) as error:
        raise PhotoError(_("This picture has too many pixels. Send a smaller copy.")) from error
    except WorkerLostError as error:
        raise PhotoError(_("The server could not read your photo just now. Try again.")) from error
    except Exception as error:  # Each of pillow's decoders fails in ways of its own.
        message = _("This file is damaged, or is not a JPEG, HEIC, PNG, WebP or AVIF picture.")
        raise PhotoError(message) from error


def read_position(file: IO[bytes]) -> Point | None:
    """Return the position in a photo's EXIF data, if any.

    The start of a JPEG is enough, but a PNG may have that data after its pixels.
    """
    with suppress(Exception), _decoding_lock:  # `read_photo` reports a bad file later.
        return page_workers.run(_decode_position, file.read(), WORKER_LIMITS)
    return None


def _decode_photo(content: bytes) -> Photo:
    original = _open(content)
    picture = _scaled_srgb(original)
    exif = _exif_of(original)
    picture = _upright(picture, exif)
    square = ImageOps.fit(picture, (THUMBNAIL_SIDE_PX, THUMBNAIL_SIDE_PX))
    return Photo(_jpeg(picture), _jpeg(square), *picture.size, exif_position(exif), exif_time(exif))


def _decode_position(content: bytes) -> Point | None:
    return exif_position(_exif_of(_open(content)))


def _open(content: bytes) -> Image.Image:
    original = Image.open(BytesIO(content), formats=FORMATS)
    if original.width * original.height > _max_pixels(original):
        raise Image.DecompressionBombError
    return original


def _max_pixels(original: Image.Image) -> int:
    if original.format == "HEIF":
        return limits.MAX_HEIC_PIXELS
    if original.format in ("JPEG", "MPO") and not original.info.get("progressive"):
        return limits.MAX_JPEG_PIXELS
    return limits.MAX_OTHER_PIXELS


def _scaled_srgb(original: Image.Image) -> Image.Image:
    """Return the picture scaled down and in sRGB, with white behind any transparency."""
    scale = min(1, MAX_SIDE_PX / max(original.size))
    size = max(1, round(original.width * scale)), max(1, round(original.height * scale))
    original.draft("RGB", size)
    mode = "RGBA" if original.has_transparency_data else "RGB"
    converted = original
    if original.mode != mode:  # Converting to the same mode would copy the whole picture.
        converted = original.convert(mode)
    small = converted.resize(size)
    picture = Image.new("RGB", size, "white")
    if mode == "RGBA":
        picture.paste(small, mask=small)
    else:
        picture.paste(small)
    # Phones shoot in Display P3, which looks faded once its profile is gone.
    profile = original.info.get("icc_profile")
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(picture, BytesIO(profile), srgb, inPlace=True)
    return picture


def _exif_of(original: Image.Image) -> Image.Exif:
    """Return the EXIF data, or an empty set if it is damaged, as the picture may still be good."""
    with suppress(Exception):
        return original.getexif()
    return Image.Exif()


def _upright(picture: Image.Image, exif: Image.Exif) -> Image.Image:
    orientation = exif.get(Base.Orientation)
    if orientation in range(2, 9):  # These values mean that it is rotated or mirrored.
        picture.getexif()[Base.Orientation] = orientation
    return ImageOps.exif_transpose(picture)


def _jpeg(picture: Image.Image) -> bytes:
    file = BytesIO()
    picture.info.clear()
    picture.save(file, "JPEG", quality=JPEG_QUALITY, optimize=True)
    return file.getvalue()
