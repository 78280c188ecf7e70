"""The name as the logo spells it, read by OCR. It needs the `ocr` extra."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import Any

from PIL import Image, ImageStat
from rapidfuzz.fuzz import partial_ratio

from extractors.images.files import UnusableImageError, decode
from extractors.names.text import MAX_NAME_CHARS, core_name_key, is_generic, tidy
from extractors.results import Candidate

MAX_SIDE_PIXELS = 640
MIN_CONFIDENCE = 0.8
SLOGAN_HEIGHT = 0.5
"""Text lower than this share of the logo's tallest is a slogan."""
MIN_SIMILARITY = 85
"""This is out of 100. OCR misreads some letters, so the page's spelling is kept if it has one."""
LOGO_BONUS = 3.0
UNCONFIRMED_SCORE = 0.0
"""A name that only the logo gives wins where "none of these" would."""


def is_available() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def read_logo(data: bytes) -> str:
    """Returns the logo's large text, which may be empty."""
    try:
        picture, _ = decode(data, MAX_SIDE_PIXELS)
    except UnusableImageError:
        return ""
    result = _engine()(_on_background(picture))
    if not result.txts:
        return ""
    heights = [float(box[:, 1].max() - box[:, 1].min()) for box in result.boxes]
    min_height = SLOGAN_HEIGHT * max(heights)
    large_texts = []
    for text, height in zip(result.txts, heights, strict=True):
        if height >= min_height:
            large_texts.append(text)
    return tidy(" ".join(large_texts))


def with_logo_text(candidates: Sequence[Candidate], text: str) -> list[Candidate]:
    """Ranks the names again. Each gains by how much of the logo's text it accounts for."""
    logo = core_name_key(text)
    if len(logo) < 3 or is_generic(text):
        return list(candidates)
    ranked, is_confirmed = [], False
    for candidate in candidates:
        key = core_name_key(candidate.value)
        if partial_ratio(key, logo) >= MIN_SIMILARITY:
            bonus = LOGO_BONUS * min(len(key), len(logo)) / max(len(key), len(logo))
            reasons = (f"the logo reads “{text}” {bonus:+.2f}", *candidate.reasons)
            candidate = replace(candidate, score=candidate.score + bonus, reasons=reasons)
            is_confirmed = True
        ranked.append(candidate)
    if not is_confirmed and len(text) <= MAX_NAME_CHARS:
        ranked.append(Candidate(text, UNCONFIRMED_SCORE, ("read from the logo",)))
    return sorted(ranked, key=lambda candidate: -candidate.score)


def _on_background(picture: Image.Image) -> Image.Image:
    """Fills in a transparent background. A white logo is meant for a dark page."""
    if picture.mode != "RGBA":
        return picture
    opacity = picture.getchannel("A")
    is_light = ImageStat.Stat(picture.convert("L"), opacity).mean[0] > 160
    background = Image.new("RGB", picture.size, "black" if is_light else "white")
    background.paste(picture, mask=opacity)
    return background


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.use_cls": False,  # Logos are upright.
            "Global.text_score": MIN_CONFIDENCE,
            "Global.log_level": "critical",
            "Det.limit_type": "max",
            "Det.limit_side_len": MAX_SIDE_PIXELS,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # Each core has a process already.
        }
    )
