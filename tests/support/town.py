"""A few made-up streets in real towns, and pages of made-up services on them."""

from pathlib import Path

from search.sources.map_data.store import dataset_store
from tests.support.places import JOENSUU, north_of
from tests.support.sites import Reply

AT_400_M = "Tikkakuja 7, 80100 Joensuu"
AT_900_M = "Sepänkuja 3, 80100 Joensuu"
AT_15_KM = "Korpipolku 2, 80100 Joensuu"
IN_HELSINKI = "Lokkikuja 5, 00100 Helsinki"
HERE = {"lat": JOENSUU.lat, "lon": JOENSUU.lon}


def write_addresses(folder: Path) -> Path:
    rows = [
        f"{street},{number},80100,Joensuu,FI,{north_of(JOENSUU, metres).lat},{JOENSUU.lon}"
        for street, number, metres in [
            ("Tikkakuja", 7, 400),
            ("Sepänkuja", 3, 900),
            ("Korpipolku", 2, 15_000),
        ]
    ]
    rows.append("Lokkikuja,5,00100,Helsinki,FI,60.17,24.94")
    path = folder / "addresses.csv"
    path.write_text("\n".join(["street,number,postcode,city,country,lat,lon", *rows]), "utf-8")
    return path


def load_addresses(folder: Path) -> None:
    dataset_store().load(write_addresses(folder))


def shop_page(name: str, text: str, address: str = "", extra: str = "") -> Reply:
    """It is never cached, so a test may change it between searches."""
    footer = f"<footer>{name}<br>{address}</footer>" if address else ""
    html = f"<!doctype html><title>{name}</title><h1>{name}</h1><p>{text}</p>{extra}{footer}"
    return Reply(html, headers={"Cache-Control": "no-store"})
