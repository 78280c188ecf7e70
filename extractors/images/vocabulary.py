"""Lists the words in an image's URL, class and surroundings that say what it is."""

from gazetteer.locales import languages


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# An image named with one of these is never a picture of a place, whatever its score.
FILLER_WORDS = _words(
    """spacer blank pixel transparent clear trans placeholder loader loading spinner captcha sprite
    sprites gravatar emoji smiley smilies adserver doubleclick favicon noimage qr qrcode"""
)
THIRD_PARTY_BRANDS = _words(
    """facebook fb twitter instagram linkedin youtube pinterest yelp tripadvisor tiktok whatsapp
    paypal visa mastercard amex bbb trustpilot appstore googleplay flickr rss skype"""
)
# These do not show the place either, however large and colourful they are.
NON_PICTURE_WORDS = THIRD_PARTY_BRANDS.union(
    _words("map maps staticmap btn button sponsor sponsors ad ads advert avatar badge coupon"),
    languages.words("markup.map"),
)
# These controls stand beside a logo at the top of a page.
CONTROL_WORDS = languages.words("markup.language") | _words(
    "flag flags language languages icon icons arrow close search cart email phone btn button"
)

# These are looked for in the image's own address, class or id.
OWN_WORDS = {
    "featured": _words("featured feature hero primary main cover lead headline"),
    "post": _words("post article blog entry attachment"),
    "slide": _words("slide slider slides slideshow carousel gallery"),
    "thumbnail": _words("thumb thumbs thumbnail thumbnails small mini tn"),
    "photo": _words("photo photos dsc dscn uploads") | languages.words("markup.photo"),
    "theme": _words("theme themes template templates layout layouts skin skins assets static"),
    "ornament": _words(
        """icon icons ico btn button buttons arrow bullet line divider border corner shadow nav menu
        flag flags badge seal star stars rating search close cart top bottom left right"""
    ),
    "person": _words("avatar avatars author authors profile headshot user users testimonial"),
    "advertisement": _words("ad ads advert sponsor sponsors promo partner partners award awards"),
    "another's brand": THIRD_PARTY_BRANDS,
}

# These are looked for in the tag, class or id of an element around it.
SURROUNDING_WORDS = {
    "navigation": _words("nav navbar navigation menu megamenu submenu dropdown"),
    "header": _words("header masthead"),
    "footer": _words("footer"),
    "sidebar": _words("aside sidebar"),
    "main content": _words("main article entry"),
    "figure": _words("figure picture caption"),
    "hero": _words("hero featured feature cover lead banner intro"),
    "slider": _words("slide slider slides slideshow carousel gallery swiper"),
    "list": _words("li related card cards teaser recommended latest recent popular"),
    "byline": _words("author avatar byline comment comments testimonial bio"),
    "overlay": _words("modal popup cookie cookies consent newsletter subscribe cta"),
    "logo": _words("logo logos brand branding"),
}

# A directory shows these icons beside every entry.
DIRECTORY_ICON_WORDS = THIRD_PARTY_BRANDS | _words(
    """icon icons ico btn button arrow bullet divider flag badge star stars rating marker pin map
    staticmap avatar ad ads advert default"""
)
