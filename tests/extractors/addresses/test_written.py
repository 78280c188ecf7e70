from pathlib import Path

import pytest

from extractors.addresses import find_addresses_in_text

ROWS = Path(__file__).with_name("written.txt").read_text(encoding="utf-8").splitlines()


def parts(address):
    fields = (address.housenumber, address.street, address.postcode, address.city)
    return [field or "" for field in (*fields, address.country_code)]


@pytest.mark.parametrize("row", [row for row in ROWS if row and not row.startswith("# ")])
def test_addresses_as_sites_write_them(row, towns_only):
    text, _, wanted = row.partition(" =>")
    found = find_addresses_in_text(text.replace("¶", "\n"), towns_only)
    assert [parts(each.address) for each in found] == [
        [field.strip() for field in address.split("|")] for address in wanted.split(";;") if address
    ]
