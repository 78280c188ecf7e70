import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazetteer.geocode.positions import position_in
from gazetteer.geometry import Point


@pytest.mark.parametrize(
    "text",
    [
        "62.6036, 29.76",
        "62,6036 29,76",
        "62,6036,29,76",
        "62.6036/29.76",
        "[62.6036, 29.76]",
        "@62.6036,29.76",
        "geo:62.6036,29.76;u=35",
        "geo:62.6036,29.76?z=15",
        "lat: 62.6036, lng: 29.76",
        "lon=29.76 lat=62.6036",
        "62.6036N29.76E",
        "N62.6036E29.76",
        "29.76°E 62.6036°N",
        "E 29.76, N 62.6036",
        "N 62° 36.216 E 029° 45.600",
        "n62 36.216 e29 45.6",
        "62° 36,216' N, 29° 45,6' E",
        "62 36.216 29 45.600",
        "62°36′13″N 29°45′36″E",
        "62º36’13’’ N 29º45’36’’ E",
        "62 36 13 N 29 45 36 E",
        "62:36:13N 29:45:36E",
        "E029°45'36\" N62°36'12.96\"",
    ],
)
def test_a_position_is_read_in_the_usual_spellings(text):
    assert position_in(text).distance_to(Point(62.6036, 29.76)) < 2


@pytest.mark.parametrize(
    "text",
    [
        "62, 29",
        "50 N 100 E",
        "80 100",
        "62.6",
        "62.6N 29.7S",
        "62°61'N 29°E",
        "1.5 km 2.5",
        "e 4.5",
    ],
)
def test_other_numbers_are_no_position(text):
    assert position_in(text) is None


def in_minutes(degrees, sides):
    whole, thousandths = divmod(round(abs(degrees) * 60_000), 60_000)
    return sides[degrees < 0], f"{whole}° {thousandths / 1000:06.3f}'"


@given(st.floats(-90, 90), st.floats(-180, 180), st.booleans(), st.booleans())
def test_any_position_comes_back_from_degrees_and_minutes(lat, lon, letter_first, lat_first):
    angles = [in_minutes(lat, "NS"), in_minutes(lon, "EW")][:: 1 if lat_first else -1]
    text = " ".join(" ".join(angle if letter_first else angle[::-1]) for angle in angles)
    assert position_in(text).distance_to(Point(lat, lon)) < 2
