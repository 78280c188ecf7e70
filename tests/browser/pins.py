"""Reading a map's pins."""

import math
from itertools import combinations

SHAPES = """(selector) => [...document.querySelectorAll(selector)].map((element) => ({
    title: element.closest("[title]").title,
    isName: element.matches(".pin-name"),
    ...element.getBoundingClientRect().toJSON(),
}))"""


def pin_position(page, name):
    """Returns the middle, which stays put when a pin grows."""
    box = page.get_by_title(name, exact=True).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def assert_nothing_covered(page):
    """No pin covers another, and no name covers a pin or a name. A pixel is left for rounding."""
    shapes = page.evaluate(SHAPES, ".pin-head, .pin-name:not([hidden])")
    assert any(shape["isName"] for shape in shapes)
    for one, other in combinations(shapes, 2):
        apart_x = abs(one["left"] + one["right"] - other["left"] - other["right"]) / 2
        apart_y = abs(one["top"] + one["bottom"] - other["top"] - other["bottom"]) / 2
        reach_x = (one["width"] + other["width"]) / 2 - 1
        reach_y = (one["height"] + other["height"]) / 2 - 1
        if one["isName"] or other["isName"]:
            assert apart_x >= reach_x or apart_y >= reach_y, (one, other)
        else:
            assert math.hypot(apart_x, apart_y) >= reach_x, (one, other)
