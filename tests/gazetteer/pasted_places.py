"""Addresses and links as people paste them, with the made-up houses that they mean."""

from gazetteer.geometry import Point
from gazetteer.index.records import HouseRecord

HOUSES = [
    HouseRecord(62.601, 29.763, "Tikkakuja", "7", "80100", "Joensuu"),
    HouseRecord(62.602, 29.763, "Tikkakuja", "70", "80100", "Joensuu"),
    HouseRecord(62.603, 29.763, "Tikkakuja", "71 B", "80100", "Joensuu"),
    HouseRecord(62.604, 29.763, "Tikkakuja", "3", "80100", "Joensuu"),
    HouseRecord(59.330, 18.060, "Ekorrgatan", "12", "111 22", "Stockholm"),
    HouseRecord(50.776, 6.085, "Falkenauer Straße", "6", "52062", "Aachen"),
    HouseRecord(48.208, 16.372, "Amselgasse", "5", "1010", "Wien"),
    HouseRecord(47.374, 8.541, "Finkenweg", "4", "8001", "Zürich"),
    HouseRecord(52.091, 5.121, "Merelstraat", "18", "3511 AB", "Utrecht"),
    HouseRecord(51.054, 3.725, "Vinkenlaan", "9", "9000", "Gent"),
    HouseRecord(55.669, 12.555, "Spurvegade", "60", "1650", "København"),
    HouseRecord(48.860, 2.350, "Rue de la Porte", "8", "75004", "Paris"),
    HouseRecord(40.417, -3.703, "Calle de Gorriones", "21", "28013", "Madrid"),
    HouseRecord(19.432, -99.133, "Calle Colibrí", "123", "06000", "Ciudad de México"),
    HouseRecord(41.891, 12.470, "Via della Scala", "14", "00153", "Roma"),
    HouseRecord(52.230, 21.010, "3 Maja", "19", "00-381", "Warszawa"),
    HouseRecord(50.060, 19.940, "1-go Sierpnia", "2", "31-001", "Kraków"),
    HouseRecord(51.520, -0.104, "Tower Street", "61", "EC1M 6BP", "London"),
    HouseRecord(51.525, -0.104, "Tower Street", "3", "EC1M 7ZZ", "London"),
    HouseRecord(53.345, -6.260, "Wren Lane", "10", "D02 AB12", "Dublin"),
    HouseRecord(40.718, -73.990, "Plover Street", "97", "10002", "New York"),
    HouseRecord(49.281, -123.047, "East Heron Street", "2795", "V5K 1Z8", "Vancouver"),
    HouseRecord(49.281, -123.100, "East Heron Street", "101", "V6A 1A1", "Vancouver"),
    HouseRecord(49.282, -123.110, "Heron Street", "2795", "V6B 1A1", "Vancouver"),
    HouseRecord(-33.868, 151.207, "Magpie Street", "45", "2000", "Sydney"),
    HouseRecord(-33.860, 151.207, "Magpie Street", "3", "2000", "Sydney"),
]

_BY_HOUSE = {
    ("Tikkakuja", "7"): """Tikkakuja 7 B 14, 80100 Joensuu | Tikkakuja 7 as. 4
        | Firma Oy, PL 12, Tikkakuja 7, 5. krs, FI-80100 JOENSUU, Suomi, puh. 013 123 4567
        | Matti Virtanen Tikkakuja 7 A 3 80100 Joensuu | Joensuu, Tikkakuja 7 A 3, 2. krs
        | Osoite: Tikkakuja 7 (sisäpiha) | Tikkkakuja 7, 3. krs, 80100 Joensuu""",
    ("Ekorrgatan", "12"): """c/o Lind, Ekorrgatan 12, 3 tr, 111 22 Stockholm
        | Ekorrgatan 12 lgh 1102, SE-111 22 Stockholm, Sverige""",
    ("Falkenauer Straße", "6"): """Falkenauer Str. 6, 2. OG links, D-52062 Aachen
        | Weber GmbH\nz. Hd. Frau Jansen\nFalkenauer Straße 6\n52062 Aachen\nTel.: 0241 / 123456
        | Falkenauer Str. 6 Hinterhaus, Aachen, Germania | Falkenauerstr. 6 c/o Müller, Aachen""",
    ("Amselgasse", "5"): "Amselgasse 5/2/14, A-1010 Wien | Amselgasse 5, Stiege 2, Top 14, Wien",
    ("Finkenweg", "4"): "Muster AG, Finkenweg 4, Postfach 12, CH-8001 Zürich, +41 44 123 45 67",
    ("Merelstraat", "18"): """t.a.v. J. de Vries, Merelstraat 18-III, 3511 AB Utrecht
        | Merelstraat 18 hs, 3511AB Utrecht, Nederland | Merelstraat 18 2 hoog""",
    ("Vinkenlaan", "9"): "Vinkenlaan 9 bus 3, 9000 Gent, België",
    ("Spurvegade", "60"): """Spurvegade 60, 3. tv, 1650 København V | Spurvegade 60, st.
        | Att: Lars, Spurvegade 60 2.th, DK-1650 Kbh V, tlf. 33 12 34 56""",
    ("Rue de la Porte", "8"): """Chez Mme Roy, Bât. B, 8, rue de la Porte, 75004 Paris
        | 8 rue de la Porte - 2ème étage, porte gauche - 75004 PARIS CEDEX 04""",
    ("Calle de Gorriones", "21"): """C/ Gorriones, 21, 3º izq., 28013 Madrid
        | Calle de Gorriones nº 21, esc. 2, bajo B, Madrid, España""",
    ("Calle Colibrí", "123"): "Calle Colibrí #123 Int. 4, Col. Centro, C.P. 06000, México",
    ("Via della Scala", "14"): """Sig. Conti, V. della Scala 14, scala B, int. 7, 00153 Roma (RM)
        | Via della Scala, 14/A - 3° piano - Roma""",
    ("3 Maja", "19"): """ul. 3 Maja 19 | 3-go Maja 19 | ul. 3-go Maja 19/4, 00-381 Warszawa
        | ulica 3 Maja 19 m. 4""",
    ("1-go Sierpnia", "2"): "ul. 1 Sierpnia 2",
    ("Tower Street", "61"): """Flat 3, 61 Tower Street, London EC1M 6BP | Flat 3 61 Tower St London
        | Top floor flat, No. 61 Tower Street | 61 Tower St, London EC1M 6BP 020 7946 0110
        | Unit 2, The Mill, 61 Tower St, Clerkenwell, London, Greater London, EC1M 6BP, UK""",
    ("Wren Lane", "10"): "Apartment 5, 10 Wren Lane, Dublin 2, D02 AB12, Ireland",
    ("Plover Street", "97"): """97 Plover St Apt 4B, New York | 97 Plover St #12
        | Ship to: Dana Levy, 97 Plover Street, 3rd Fl, New York NY 10002-1234, USA
        | 97 Plover St, Suite 200, New York, NY 10002, (212) 555-0133, dana@example.com""",
    ("East Heron Street", "2795"): """101-2795 E Heron St, Vancouver, BC
        | 2795 E Heron St, Vancouver
        | #101 - 2795 Heron St E, Vancouver | Bsmt, 2795 E Heron St, Vancouver, B.C. V5K 1Z8""",
    ("Magpie Street", "45"): "3/45 Magpie St, Sydney NSW 2000 | Level 3, 45 Magpie St, Sydney",
}
ADDRESSES = {}
for house, texts in _BY_HOUSE.items():
    for text in texts.split("|"):
        ADDRESSES[text.strip()] = house

SPOT = Point(52.0907, 5.1214)
LINKS = """https://www.google.com/maps/@52.0907,5.1214,17z
    https://www.google.nl/maps/place/Dom/@52.1,5.2,14z/data=!3m1!4b1!8m2!3d52.0907!4d5.1214!16s
    https://www.google.com/maps/search/?api=1&query=52.0907%2C5.1214
    https://www.google.com/maps/search/52.0907,+5.1214?entry=tts
    https://www.google.com/maps/dir/48.1,11.5/52.0907,5.1214/@50.1,8.2,7z
    https://www.google.com/maps/dir/?api=1&origin=48.1,11.5&destination=52.0907,5.1214
    https://www.google.com/maps/dir/A/B/@50,8,7z/data=!2m2!1d11.5!2d48.1!2m2!1d5.1214!2d52.0907
    https://www.google.com/maps/embed?pb=!1m18!1d2451!2d5.1214!3d52.0907!2m3
    https://www.google.com/maps/place/9F4734RC%2B7H
    maps.google.com/?q=loc:52.0907,5.1214&z=18
    https://maps.google.com/maps?sll=48.1,11.5&ll=52.0907,5.1214
    https://www.openstreetmap.org/#map=18/52.0907/5.1214
    https://www.openstreetmap.org/?mlat=52.0907&mlon=5.1214#map=12/52.2/5.3
    https://www.openstreetmap.org/directions?route=48.1%2C11.5%3B52.0907%2C5.1214
    https://maps.apple.com/?ll=52.0907,5.1214&q=Dropped%20Pin&t=m
    https://maps.apple.com/place?coordinate=52.0907,5.1214&name=Dom
    https://www.bing.com/maps?cp=52.0907~5.1214&lvl=16
    https://bing.com/maps/default.aspx?sp=point.52.0907_5.1214_Dom
    https://waze.com/ul?ll=52.0907%2C5.1214&navigate=yes
    https://www.waze.com/live-map/directions?to=ll.52.0907%2C5.1214
    https://wego.here.com/?map=52.0907,5.1214,16
    https://share.here.com/l/52.0907,5.1214?z=16
    https://yandex.ru/maps/?ll=5.1214%2C52.0907&z=17
    https://mapy.cz/zakladni?x=5.1214&y=52.0907&z=17
    https://osmand.net/map?pin=52.0907,5.1214#16/52.2/5.3
    https://plus.codes/9F4734RC+7H
    geo:52.0907,5.1214;u=35
    geo:0,0?q=52.0907,5.1214(Dom)""".split()
