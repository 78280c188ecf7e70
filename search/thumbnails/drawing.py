"""Redraws a fetched picture as a small WebP. Nothing but its pixels survives."""

from io import BytesIO

from PIL import Image, ImageOps, ImageStat

from extractors.images.files import decode
from search.thumbnails.links import Size

CARD_SIDE = 240
"""This is sharp at 80 to 120 CSS pixels on a phone."""
READER_WIDTH, READER_HEIGHT = 640, 1280
QUALITY = 75
MAX_CROPPED_RATIO = 4
"""A longer picture would lose too much to a square, and is shown whole."""
MIN_GRAPHIC_SHADE_SHARE = 0.5
"""A picture with this share of one shade is a logo or a product shot, and is shown whole."""
GRAPHIC_MARGIN = 14
MAX_BRIGHTNESS_ON_WHITE = 200
"""A transparent drawing that is lighter than this, out of 255, was made for a dark page."""
LIGHT_BACKGROUND, DARK_BACKGROUND = "#ffffff", "#30343b"


def draw(data: bytes, size: Size, is_logo: bool = False) -> bytes:
    """Returns a WebP file.

    Raises UnusableImageError if the original is broken, blank or past the limits.
    """
    if size is Size.CARD:
        picture = _square(decode(data, CARD_SIDE * MAX_CROPPED_RATIO)[0], is_logo)
    else:
        picture = _opaque(decode(data, READER_HEIGHT)[0])
        picture.thumbnail((READER_WIDTH, READER_HEIGHT))
    file = BytesIO()
    picture.save(file, "WEBP", quality=QUALITY, method=2)
    return file.getvalue()


def _square(picture: Image.Image, is_logo: bool) -> Image.Image:
    """Crops a photograph to the square, or sets a logo in it whole on its own background colour."""
    picture = _opaque(picture)
    short, long = sorted(picture.size)
    is_graphic = is_logo or _commonest_shade_share(picture) >= MIN_GRAPHIC_SHADE_SHARE
    if not is_graphic and long <= MAX_CROPPED_RATIO * short:
        # Faces and signs are more often above the middle than below it.
        return ImageOps.fit(picture, (CARD_SIDE, CARD_SIDE), centering=(0.5, 0.4))
    room = CARD_SIDE
    if is_graphic:
        room -= 2 * GRAPHIC_MARGIN
    square = Image.new("RGB", (CARD_SIDE, CARD_SIDE), _edge_colour(picture))
    picture.thumbnail((room, room))
    square.paste(picture, ((CARD_SIDE - picture.width) // 2, (CARD_SIDE - picture.height) // 2))
    return square


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode != "RGBA":
        return picture
    brightness = ImageStat.Stat(picture.convert("L"), picture.getchannel("A")).mean[0]
    colour = DARK_BACKGROUND if brightness > MAX_BRIGHTNESS_ON_WHITE else LIGHT_BACKGROUND
    background = Image.new("RGB", picture.size, colour)
    background.paste(picture, mask=picture)
    return background


def _commonest_shade_share(picture: Image.Image) -> float:
    shades = picture.convert("L").histogram()
    # Compression blurs a plain background over a few neighbouring shades.
    return max(sum(shades[shade : shade + 6]) for shade in range(256)) / sum(shades)


def _edge_colour(picture: Image.Image) -> tuple[int, ...]:
    edge = Image.new("L", picture.size, 255)
    edge.paste(0, (1, 1, picture.width - 1, picture.height - 1))
    return tuple(ImageStat.Stat(picture, edge).median)
