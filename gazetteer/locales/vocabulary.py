"""How addresses are spelt in each country and language. Words are written folded."""

import re


def _shortest_first(groups: str) -> dict[str, str]:
    """From "st street, rd road" to a table that gives each word the first of its group."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


SAINTS = _shortest_first("st saint sankt sint skt sct, ste sainte, mt mount, ft fort")

STREET_WORDS = SAINTS | _shortest_first(
    # English
    "st street, rd road, av ave avenue avenida avda avinguda, bd blvd boulevard boul bld bvd,"
    "ln lane, dr drive doktor docteur doctor, ct court, pl place plaza plass plads plein placa,"
    "sq square, ter terr tce terrace, cres cr crescent, cl close, hwy highway, pkwy parkway,"
    "cir circle, trl trail, gdns gardens, pde parade, expy expressway, fwy freeway, aly alley,"
    "tpke turnpike, hts heights, bldgs buildings, gr grove, yd yard, esp esplanade, cct circuit,"
    "n north, s south, e east, w west, ne northeast, nw northwest, se southeast, sw southwest,"
    "1 first, 2 second, 3 third, 4 fourth, 5 fifth, 6 sixth, 7 seventh, 8 eighth, 9 ninth,"
    "10 tenth, 11 eleventh, 12 twelfth,"
    # French, Spanish and Italian
    "r rue, ch chemin, imp impasse, rte route, all allee alle, fbg faubourg, gal general,"
    "c calle carrer, pso paseo, ctra carretera, pza piazza, cso corso, vle viale,"
    # German and the Nordic languages
    "prof professor, bgm burgermeister, gl gammel gamle, ndr nordre, sdr sondre,"
    "pohjoinen pohj, etelainen etel, itainen itain, lantinen lant"
)

# Types that are written onto the name as well as apart from it.
STREET_ENDINGS = _shortest_first(
    "str strasse straat, pl platz plads plass plein, gt gatan gata gate gade, vag vagen,"
    "vei veien vegen veg, all allee alle, ln laan, bd boulevard, mnt maantee, pst puiestee,"
    # Finnish, with the cases that say "on" and "of"
    "katu kadulla kadun, tie tiella tien, kuja kujalla kujan, polku polulla, tori torilla,"
    "aukio aukiolla, ranta rannassa, kaari kaarella, vayla vaylalla, raitti raitilla"
)

# Endings that may be cut to one letter and a full stop: "Storg. 5", "Mannerheimint. 5".
CLIPPED_ENDINGS = {
    "g": ("gatan", "gasse"),
    "v": ("vägen", "vej", "veien"),
    "k": ("katu", "kuja"),
    "t": ("tie",),
    "w": ("weg",),
}

# Where postcode files hold only the first part of a code, the shape of a whole one.
POSTCODE_FIRST_PARTS = {
    "GB": re.compile(r"([A-Z]{1,2}\d[A-Z\d]?)\d[A-Z]{2}"),
    "CA": re.compile(r"([A-Z]\d[A-Z])\d[A-Z]\d"),
    "IE": re.compile(r"([A-Z]\d[\dW])[A-Z\d]{4}"),
    "NL": re.compile(r"(\d{4})[A-Z]{2}"),
    "US": re.compile(r"(\d{5})\d{4}"),
}

# Territories whose addresses often name the country that runs their post.
POSTAL_COUNTRIES = {"AX": "FI", "PR": "US", "GU": "US", "VI": "US"}

NUMBER_FIRST_COUNTRIES = frozenset("AU CA FR GB IE IN LU MC MY NZ PH SG TH US VN ZA ZZ".split())
TOWN_LINES = (
    dict.fromkeys(("US", "CA"), "{city}, {region} {postcode}")
    | dict.fromkeys(("GB", "IE", "IN", "NP", "NZ", "SG", "ZA"), "{city} {postcode}")
    | {"AU": "{city} {region} {postcode}"}
)
USUAL_TOWN_LINE = "{postcode} {city}"

# In countries whose postcodes are numbers that may begin with a zero.
POSTCODE_DIGITS = dict.fromkeys(("DE", "ES", "FI", "FR", "IT", "US"), 5) | dict.fromkeys(
    ("AU", "DK", "NO"), 4
)

# Abbreviation and name by GeoNames' code. In the United States, the code is the abbreviation.
NUMBERED_REGIONS = {
    country: {row.split()[0]: row.split(maxsplit=2)[1:] for row in rows.split(",")}
    for country, rows in {
        "CA": "01 AB Alberta, 02 BC British Columbia, 03 MB Manitoba, 04 NB New Brunswick,"
        "05 NL Newfoundland and Labrador, 07 NS Nova Scotia, 08 ON Ontario,"
        "09 PE Prince Edward Island, 10 QC Quebec, 11 SK Saskatchewan, 12 YT Yukon,"
        "13 NT Northwest Territories, 14 NU Nunavut",
        "AU": "01 ACT Australian Capital Territory, 02 NSW New South Wales,"
        "03 NT Northern Territory, 04 QLD Queensland, 05 SA South Australia, 06 TAS Tasmania,"
        "07 VIC Victoria, 08 WA Western Australia",
    }.items()
}

# What post offices add to a town's name: "København K", "Paris Cedex 08", "Dublin 2".
POSTAL_SUFFIX = re.compile(r"( cedex)?( \d{1,2}(e|er|eme)?| [a-z]| [ns][vo])?$")
# Large German firms and offices have postcodes of their own, listed under their names.
COMPANY_NAME = re.compile(r"\b(?:GmbH|AG|KG|SE|eG|mbH|e\. ?V|für)\b|\w(?:amt|bank|kasse)\b|&")

# Finnish for "in", and how a name's stem changes before it: Helsinki, Helsingissä.
TOWN_CASE_ENDINGS = ("ssa", "lla")
TOWN_STEMS = [
    tuple(change.split(">"))
    for change in "> ngi>nki uru>urku ee>e de>ti oe>oki ae>aki e>i nna>nta si>nen".split()
]
