import pytest

from extractors.prices import PRICE


@pytest.mark.parametrize(
    "price", ["$12", "£8.50", "12,50€", "95:-", "120 kr", "CHF 9", "9,-", "7.90"]
)
def test_prices_as_menus_write_them(price):
    assert PRICE.search(f"Soup {price}")[0] == price


@pytest.mark.parametrize(
    "text", ["Open 10.00-18.00", "Open 10.00 – 18.00", "Since 1987", "Sat 01.08"]
)
def test_times_and_dates_are_no_prices(text):
    assert not PRICE.search(text)
