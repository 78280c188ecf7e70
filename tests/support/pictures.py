"""Image files made for tests."""

import random
import struct
import zlib
from io import BytesIO

from PIL import Image, ImageDraw


def encode(picture, kind="PNG", **options):
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def photograph(width=400, height=300, kind="JPEG", **options):
    """Smooth patches of many colours, as a camera gives."""
    patches = Image.frombytes("RGB", (12, 9), random.Random(1).randbytes(12 * 9 * 3))
    return encode(patches.resize((width, height), Image.Resampling.BICUBIC), kind, **options)


def logo(width=300, height=80, ink="navy", ground="white"):
    """A mark at each end, so that cropping shows."""
    picture = Image.new("RGBA", (width, height), ground)
    for left in (5, width - 45):
        ImageDraw.Draw(picture).rectangle((left, 10, left + 40, height - 10), ink)
    return encode(picture)


def blank(width=400, height=300):
    return encode(Image.new("RGB", (width, height), "white"))


def giant(side):
    """A small PNG file whose header claims a square of this side."""
    data = logo()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
