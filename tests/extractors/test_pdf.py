from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.page import PageError
from extractors.pdf import MAX_PDF_PAGES, is_pdf, pdf_page
from tests.support.pdfs import pdf_of

MENU = ["Päivän keitto 12 €", "Falafel 9 €"]
DRAWN = {
    "line by line": MENU,
    "with leaders": ["Päivän keitto ........ 12 €", "Falafel . . . . 9 €"],
    "prices as a column": [
        (60, 700, "Päivän keitto"),
        (60, 680, "Falafel"),
        (400, 700, "12 €"),
        (400, 680, "9 €"),
    ],
    "side by side": [(60, 700, MENU[0]), (320, 700, MENU[1])],
}


def lines(content):
    return [line.text for line in pdf_page(content, "").lines]


@pytest.mark.parametrize("sheet", DRAWN.values(), ids=DRAWN)
def test_a_dish_and_its_price_are_one_line(sheet):
    assert lines(pdf_of(sheet)) == MENU


def test_only_the_first_sheets_are_read_and_an_empty_one_is_no_fault():
    sheets = [[], *([f"Sheet {letter}"] for letter in "abcdefghijklmnop")]
    assert len(lines(pdf_of(*sheets))) == MAX_PDF_PAGES - 1


def test_a_damaged_file_is_refused():
    with pytest.raises(PageError, match="damaged"):
        lines(b"%PDF-1.4\nno more")


def test_a_page_that_writes_about_pdfs_is_not_one():
    assert is_pdf(b"\n" + pdf_of(MENU))
    assert not is_pdf(b"<p>Files begin with %PDF-1.4")


@given(st.integers(0, 900), st.binary(max_size=8))
def test_any_damage_gives_text_or_a_refusal(at, junk):
    whole = pdf_of(DRAWN["prices as a column"])
    with suppress(PageError):
        assert all(line.isprintable() for line in lines(whole[:at] + junk + whole[at + 4 :]))
