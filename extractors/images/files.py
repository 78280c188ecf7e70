"""Opens image files from the web, within limits, and tells which are blank or broken."""

import struct
from io import BytesIO

from PIL import Image, ImageOps

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP")
MAX_BYTES = 5_000_000
MAX_PIXELS = 12_500_000
"""Decoding this many takes 50 MB. A JPEG may have more, if it can be decoded smaller."""
MAX_JPEG_PIXELS, MAX_PROGRESSIVE_PIXELS = 52_000_000, 25_000_000
"""A progressive JPEG is held in memory whole, however small it is decoded."""
MIN_SIDE = 16
"""Anything thinner is a spacer, a rule or a tracking pixel."""
MIN_CONTRAST = 12
"""A picture is blank if no colour band varies by this much, out of 255."""

# Pillow's decoders raise these on damaged files.
_DECODER_ERRORS = (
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
    """The image cannot be used. The message says why, in a few words."""


def decode(data: bytes, side: int) -> tuple[Image.Image, tuple[int, int]]:
    """Returns the decoded picture and its original size.

    The picture is upright, in RGB or RGBA, and at most `side` pixels long.
    """
    if len(data) > MAX_BYTES:
        raise UnusableImageError("too large a file")
    try:
        picture, size = _decode(data, side)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning, MemoryError) as error:
        raise UnusableImageError("too many pixels") from error
    except _DECODER_ERRORS as error:
        raise UnusableImageError("broken file") from error
    if _is_blank(picture):
        raise UnusableImageError("blank")
    return picture, size


def _decode(data: bytes, side: int) -> tuple[Image.Image, tuple[int, int]]:
    file = Image.open(BytesIO(data), formats=FORMATS)
    width, height = file.size
    if min(width, height) < MIN_SIDE:
        raise UnusableImageError("too small")
    scale = min(1, side / max(width, height))
    file.draft("RGB", (max(1, round(width * scale)), max(1, round(height * scale))))
    max_pixels = MAX_PROGRESSIVE_PIXELS if file.info.get("progressive") else MAX_JPEG_PIXELS
    if width * height > max_pixels or file.width * file.height > MAX_PIXELS:
        raise UnusableImageError("too many pixels")
    mode = "RGBA" if file.has_transparency_data else "RGB"
    picture = file if file.mode == mode else file.convert(mode)
    picture.thumbnail((side, side), Image.Resampling.BICUBIC)
    upright = ImageOps.exif_transpose(picture)
    if upright.size != picture.size:  # It was turned on its side.
        width, height = height, width
    return upright, (width, height)


def _is_blank(picture: Image.Image) -> bool:
    # Alpha is premultiplied, because transparent pixels may hide any colour.
    if picture.mode == "RGBA":
        picture = picture.convert("RGBa")
    for band in picture.split():
        darkest, lightest = band.getextrema()
        if lightest - darkest >= MIN_CONTRAST:  # type: ignore[operator]
            return False
    return True
