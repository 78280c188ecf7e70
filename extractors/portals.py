"""Recognises sites that have a page about a place, but are not the place's own."""

from extractors.html.urls import site_of, split_host

_SOCIAL = """facebook fb instagram twitter tiktok youtube linkedin pinterest snapchat threads vk
    whatsapp telegram discord reddit flickr vimeo soundcloud spotify myspace nextdoor meetup weibo
    linktree wikipedia wikimedia wikidata openstreetmap google waze"""
_BOOKING = """booking airbnb expedia agoda trivago hostelworld vrbo opentable thefork lafourchette
    quandoo resy exploretock sevenrooms bookatable tableonline dinnerbooking resdiary designmynight
    treatwell fresha booksy vagaro styleseat mindbodyonline bokadirekt timma planity doctolib zocdoc
    jameda calendly eventbrite ticketmaster"""
_DELIVERY = """wolt foodora ubereats doordash grubhub postmates deliveroo just-eat justeat
    lieferando thuisbezorgd glovoapp foodpanda menulog skipthedishes slicelife"""
_REVIEWS = """tripadvisor yelp foursquare zomato trustpilot yellowpages yell gelbeseiten pagesjaunes
    fonecta eniro mapquest restaurantguru happycow untappd groupon"""
_UNDER_ANY_SUFFIX = frozenset(f"{_SOCIAL} {_BOOKING} {_DELIVERY} {_REVIEWS}".split())
_DOMAINS = frozenset(
    """x.com t.me m.me wa.me youtu.be goo.gl g.page linktr.ee bsky.app hotels.com takeaway.com
    seamless.com hitta.se finder.fi krak.dk""".split()
)
"""These count only with their suffix: under another, the name is someone else's."""
_OWN_SITES = frozenset({"sites.google.com"})


def is_portal(url: str) -> bool:
    """Returns whether the URL is on a social network, or a booking, delivery or review site."""
    host = site_of(url).partition(":")[0]
    _, label, suffix = split_host(host)
    # Under a site builder's suffix, anyone may take any name.
    is_known = label in _UNDER_ANY_SUFFIX and len(suffix.partition(".")[0]) <= 3
    return (is_known or f"{label}.{suffix}" in _DOMAINS) and host not in _OWN_SITES
