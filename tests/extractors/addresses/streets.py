"""Made-up houses in real towns."""

from gazetteer.geometry import Point
from gazetteer.index.records import HouseRecord
from tests.gazetteer import files

TOWNS = {
    "Joensuu": (62.60, 29.76),
    "Kuopio": (62.89, 27.68),
    "Helsinki": (60.17, 24.94),
    "Ilomantsi": (62.67, 30.93),
    "Lahti": (60.98, 25.66),
    "Stockholm": (59.33, 18.07),
    "Tallinn": (59.44, 24.75),
    "Bremen": (53.08, 8.80),
    "Wien": (48.21, 16.37),
    "Paris": (48.86, 2.35),
    "Menton": (43.78, 7.50),
    "Barcelona": (41.39, 2.17),
    "Dover": (39.16, -75.52),
    "Salem": (44.94, -123.03),
    "Lalitpur": (27.67, 85.32),
    "Hanoi": (21.03, 105.85),
    "Singapore": (1.30, 103.85),
}
LISTED = """\
Tikkakuja|7|80100|Joensuu
Tikkakuja|9|80100|Joensuu
Tikkakuja|9a|80100|Joensuu
Tikkakuja|15|80100|Joensuu
Sepänkuja|3|80100|Joensuu
Sepänkuja|3|70100|Kuopio
Storgatan|5|111 21|Stockholm
Lindwurmweg|18|28195|Bremen
Falkenauerstraße|6|28195|Bremen
Im Grüntal|42|28195|Bremen
Amselgasse|7|1050|Wien
Amselgasse|2|1050|Wien
Rue du Bœuf Doré|4|75004|Paris
Alder Lane|58|19901|Dover
Market Street|24|19901|Dover
May Road|12|19901|Dover
King Street|100|19901|Dover
9th Street|72|97301|Salem
9th Street|4|97301|Salem
Kaislakatu|8|80130|Joensuu
Torikatu|25|80100|Joensuu
Parppeintie|6|82900|Ilomantsi
Aleksanterinkatu|25|15140|Lahti
Vene|18|10140|Tallinn
Carrer de la Marina|266|08025|Barcelona
Rue Pasteur|2|06500|Menton
Pulchowk Road||44600|Lalitpur
Chả Cá|20||Hanoi
East Coast Park Service Road|1||Singapore"""


def _house(row, line):
    *parts, town = line.split("|")
    lat, lon = TOWNS[town]
    return HouseRecord(round(lat + row / 5_000, 6), lon, *parts, town)


HOUSES = [_house(row, line) for row, line in enumerate(LISTED.splitlines())]
BILINGUAL = {"addr:street": "Lokkikuja", "addr:street:sv": "Måsgränden", "addr:housenumber": "5"}
SOURCES = [
    files.own_csv(HOUSES),
    files.osm(files.node(1, *TOWNS["Helsinki"], BILINGUAL)),
    files.text(
        files.postcode_row("FI", "80100", "Joensuu", 62.59, 29.75),
        files.postcode_row("FI", "00101", "Helsinki", 62.65, 25.8),
    ),
]


def street_address(street, number, town=""):
    return next(
        Point(house.lat, house.lon)
        for house in HOUSES
        if (house.street, house.number) == (street, number) and town in ("", house.city)
    )
