"""Opens image files from the web, within limits, and tells which are blank or broken."""

import struct
from io import BytesIO

from PIL import Image, ImageOps

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP")
MOST_BYTES = 5_000_000
MOST_PIXELS = 12_500_000
"""That may be decoded: 50 MB of memory. A JPEG may have more, if it can be decoded smaller."""
MOST_JPEG_PIXELS, MOST_PROGRESSIVE_PIXELS = 52_000_000, 25_000_000
"""A progressive JPEG is held in memory whole, however small it is decoded."""
SMALLEST_SIDE = 16
"""Anything thinner is a spacer, a rule or a tracking pixel."""
LEAST_CONTRAST = 12
"""Of 255, between the darkest and the lightest pixel in the band that varies most."""

# What pillow's decoders raise on damaged files.
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    struct.error,
)


class UnusableImageError(Exception):
    """The message says why, in a few words."""


def decode(data: bytes, side: int) -> tuple[Image.Image, tuple[int, int]]:
    """The picture upright, in RGB or RGBA and at most `side` pixels long, and its true size."""
    if len(data) > MOST_BYTES:
        raise UnusableImageError("too large a file")
    try:
        picture, size = _decode(data, side)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning, MemoryError) as error:
        raise UnusableImageError("too many pixels") from error
    except _DAMAGE as error:
        raise UnusableImageError("broken file") from error
    if _is_blank(picture):
        raise UnusableImageError("blank")
    return picture, size


def _decode(data: bytes, side: int) -> tuple[Image.Image, tuple[int, int]]:
    file = Image.open(BytesIO(data), formats=FORMATS)
    width, height = file.size
    if min(width, height) < SMALLEST_SIDE:
        raise UnusableImageError("too small")
    scale = min(1, side / max(width, height))
    file.draft("RGB", (max(1, round(width * scale)), max(1, round(height * scale))))
    most = MOST_PROGRESSIVE_PIXELS if file.info.get("progressive") else MOST_JPEG_PIXELS
    if width * height > most or file.width * file.height > MOST_PIXELS:
        raise UnusableImageError("too many pixels")
    mode = "RGBA" if file.has_transparency_data else "RGB"
    picture = file if file.mode == mode else file.convert(mode)
    picture.thumbnail((side, side), Image.Resampling.BICUBIC)
    upright = ImageOps.exif_transpose(picture)
    return upright, (width, height) if upright.size == picture.size else (height, width)


def _is_blank(picture: Image.Image) -> bool:
    # Premultiplied, because clear pixels may hide any colour.
    bands = (picture.convert("RGBa") if picture.mode == "RGBA" else picture).split()
    ranges = (band.getextrema() for band in bands)
    return all(lightest - darkest < LEAST_CONTRAST for darkest, lightest in ranges)  # type: ignore[operator]
