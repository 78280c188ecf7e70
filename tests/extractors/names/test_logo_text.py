from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageFont

from extractors.names import logo_text
from extractors.results import Candidate
from tests.extractors.layouts import extracted

needs_ocr = pytest.mark.skipif(not logo_text.is_available(), reason="the ocr extra is absent")
HEADER = '<header><a href="/"><img src="/logo.png" width="420" height="120"></a></header>'
URL = "http://192.0.2.1/"


def logo(ink, paper):
    picture = Image.new("RGBA", (420, 120), paper)
    pen = ImageDraw.Draw(picture)
    pen.text((20, 10), "Copper Kettle", fill=ink, font=ImageFont.load_default(56))
    pen.text((20, 90), "tea since 1990", fill=ink, font=ImageFont.load_default(16))
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


@needs_ocr
@pytest.mark.parametrize("colours", [("black", "white"), ("white", (255, 255, 255, 0))])
def test_the_logo_names_a_page_whose_text_does_not(colours):
    found = extracted(HEADER, "Home", URL, load_image=lambda url: logo(*colours), ocr=True)
    assert found.name == "Copper Kettle"


def test_a_sure_name_needs_no_ocr(monkeypatch):
    monkeypatch.setattr(logo_text, "_engine", lambda: pytest.fail("The logo was read."))
    body = f"{HEADER}<h1>Tin Pot</h1><footer>© Tin Pot Ltd</footer>"
    found = extracted(body, "Tin Pot", URL, load_image=lambda url: logo("red", "white"), ocr=True)
    assert found.name == "Tin Pot"


def test_a_broken_logo_has_no_text():
    assert logo_text.read_logo(b"not a picture") == ""


def test_a_misread_letter_leaves_the_pages_spelling():
    candidates = [Candidate("Green Tea", 0.5), Candidate("Copper Kettle", -1)]
    assert logo_text.with_logo_text(candidates, "C0PPER KETTLE")[0].value == "Copper Kettle"
