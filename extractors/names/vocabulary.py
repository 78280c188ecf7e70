"""The words that name extraction knows. Adding a language adds words here, and no logic.

They are written as `text.plain_words` gives them: in lower case, without accents or full stops.
"""


def _words(*languages: str) -> frozenset[str]:
    return frozenset(" ".join(languages).split())


def _phrases(*languages: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in ",".join(languages).split(","))


LEGAL_FORMS = _words(
    "inc incorporated llc llp lp pllc ltd limited co corp pc pa plc pty pvt",
    "oy oyj ky ry tmi ab hb aps gmbh ev ug kg gbr ohg ag bv sarl sas srl lda",
)
LEADING_LEGAL_FORMS = _words("oy ab tmi sarl")

JOINING_WORDS = _words(
    "and of the for by at on in n",
    "ja och pa und am im an der die das zum zur von fur og de du des la le les et y e di del van",
)
"""They may stand in lower case inside a name, but never end one."""

PAGE_WORDS = _words(
    """home homepage index welcome page site website web official main start contact contacts us
    our your about info information details menu menus blog news events event location locations
    directions hours services products shop online faq faqs privacy policy terms conditions search
    login untitled document default logo logos image icon header footer skip content back go link
    click here read more learn view all rights reserved copyright address office offices mailing
    headquarters head corporate phone tel telephone fax email mail map visit find get touch follow
    new open opening registered postal physical street call now today sitemap to me navigation
    company name testimonials gallery calendar reviews prices pricing team staff""",
    """etusivu tervetuloa yhteystiedot yhteys ota yhteytta lounas lounaslista ruokalista
    meista osoite kayntiosoite postiosoite aukioloajat avoinna sijainti palvelut kotisivu kotisivut
    puhelin puh kartta lisaa lue""",
    """hem startsida startsidan valkommen kontakt kontakta oss om meny lunch lunchmeny adress
    besoksadress postadress oppettider hitta hit till telefon karta hemsida las mer""",
    """startseite willkommen herzlich impressum anfahrt speisekarte speiseplan karte mittagstisch
    wochenplan programm veranstaltungen uber uns adresse anschrift offnungszeiten aktuelles
    webseite datenschutz standort standorte mehr""",
    "accueil bienvenue contactez nous horaires forside velkommen welkom inicio contacto contatti",
)
"""What pages, their parts and their links are called. No name is made of these alone."""

TRADE_WORDS = _words(
    """academy agency associates association bakery bank bar bistro cafe center centre church city
    clinic club college company construction consulting corporation council dental design
    enterprises firm foundation gallery group gym hospital hotel industries inn institute insurance
    international kitchen law library market museum partners pizzeria plumbing pub realty resort
    restaurant salon school society solutions spa store studio systems technologies theater theatre
    town university""",
    "ravintola lounasravintola kahvila leipomo hotelli kampaamo parturi apteekki baari museo",
    "restaurang bageri konditori hotell krog salong apotek kafe",
    "backerei gasthaus gasthof praxis apotheke verein agentur friseur boulangerie brasserie",
)
"""Kinds of business and institution, which often begin or end a name."""

LEAD_INS = _phrases(
    """welcome to, contact, contact us, contact us at, about, about us, home, visit, find, home of,
    the official website of, official website of, the official site of, official site of, go to,
    back to, return to, link to, logo, logo of, logo for, directions to""",
    "tervetuloa, yhteystiedot, valkommen till, kontakta, om",
    "willkommen bei, willkommen im, willkommen in der, willkommen beim, herzlich willkommen bei",
    "herzlich willkommen im, herzlich willkommen in der, herzlich willkommen beim, kontakt",
    "bienvenue chez, bienvenue a, bienvenue au, velkommen til, welkom bij",
)
"""What is put before a name in a title, a heading or a logo's alt text."""
TAILS = _phrases(
    """home, homepage, home page, contact, contact us, website, web site, official site, blog, logo,
    logo image, main logo, header logo, site logo, footer logo, white logo, logo white, icon""",
    "etusivu, yhteystiedot, startsida, logotyp, startseite, webseite, kontakt, accueil",
)
LOCATING_WORDS = _words("in near serving i nara")
"""They mark "Café in Bremen" as a description."""
OWNER_PREPOSITIONS = _words("at by from with bei von hos chez")
"""In "Home loans from Acme Bank", the name comes after one of these."""

COPYRIGHT_SIGNS = ("©", "copyright", "(c) 19", "(c) 20")
RIGHTS_PHRASES = _phrases(
    """all rights, all right, all content, powered by, designed by, design by, website by, site by,
    web design, privacy, terms, sitemap, site map, is a, is an, unless, and its, or its""",
    "kaikki oikeudet, alla rattigheter, alle rechte, impressum, datenschutz, tous droits",
)
"""They end the owner's name in a copyright line."""

SOCIAL_SITES = _words("facebook.com twitter.com x.com instagram.com linkedin.com youtube.com")
SHARED_HOSTS = _words(
    """blogspot wordpress wixsite weebly squarespace jimdo jimdofree jimdosite webnode myshopify
    github netlify business godaddysites tumblr substack webs kotisivukone webflow"""
)
"""Domains that lend a subdomain to anyone."""
MAIL_HOSTS = _words("gmail hotmail outlook yahoo aol icloud live msn gmx web t-online luukku telia")
SECOND_LEVEL_DOMAINS = _words("co com org net ac gov edu or ltd me nhs sch")

ORGANISATION_TYPE_ENDINGS = tuple(
    """organization organisation business corporation store shop restaurant service agency agent
    contractor establishment hotel dentist clinic physician hospital attorney plumber electrician
    bakery barorpub salon spa club gym museum library school university company center repair
    dealer brewery winery pharmacy florist ngo theater venue office locksmith""".split()
)
"""How the schema.org types of businesses and institutions end."""
