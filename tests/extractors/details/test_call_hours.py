"""Hours under a phone number."""

import pytest

from extractors.details import find_opening_hours
from extractors.page import Page


@pytest.mark.parametrize(
    ("lines", "are_opening_hours"),
    [
        ("Bookings|Tel. 013 123 456|Mon-Fri 9-17", False),
        ("Call (425) 555-0197|Mon-Fri 9am-5pm", False),
        ("Kundenservice|+49 30 12345678|Mo-Fr 9-17 Uhr|info@example.org", False),
        ("Tel. 013 123 456|Open Mon-Fri 9-17", True),
        ("Tikkakuja 7|80100 Joensuu|013 123 456|Mon-Fri 9-17", True),
        ("Tikkakuja 7, tel. 013 123 456|Mon-Fri 9-17", True),
        ("(425) 555-0197|Mon-Fri 9am-5pm|12 Mill Road, Everett", True),
        ("Mon-Fri 9-17|Tel. 013 123 456", True),
    ],
)
def test_hours_under_a_phone_need_a_label_or_an_address(lines, are_opening_hours):
    page = Page.parse("<p>" + lines.replace("|", "</p><p>"))
    hours = find_opening_hours(page, range(len(page.lines)))
    assert hours == ("Mo-Fr 09:00-17:00" if are_opening_hours else None)
