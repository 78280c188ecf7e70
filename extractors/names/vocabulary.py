"""The words that name extraction knows, as `text.plain_words` gives them."""

from gazetteer.locales import languages

LEGAL_FORMS = languages.words("names.legal_forms")
LEADING_LEGAL_FORMS = languages.words("names.leading_legal_forms")
JOINING_WORDS = languages.words("names.joining_words")
PAGE_WORDS = languages.words("names.page_words")
TRADE_WORDS = languages.words("names.trades")
LEAD_INS = languages.words("names.lead_ins")
TAILS = languages.words("names.tails")
LOCATING_WORDS = languages.words("names.locating_words")
OWNER_PREPOSITIONS = languages.words("names.owner_prepositions")
RIGHTS_PHRASES = languages.words("names.rights")
ARTICLES = languages.words("names.articles")
KEPT_LEGAL_FORMS = languages.words("names.kept_legal_forms")
(AMPERSAND,) = languages.phrases("names.ampersand", languages.REFERENCE)
COPYRIGHT_SIGNS = ("©", *languages.phrases("names.copyright"), "(c) 19", "(c) 20")

SOCIAL_SITES = "facebook.com twitter.com x.com instagram.com linkedin.com youtube.com".split()
MAIL_HOSTS = frozenset(
    "gmail hotmail outlook yahoo aol icloud live msn gmx web t-online luukku telia".split()
)
ORGANISATION_TYPE_ENDINGS = tuple(
    """organization organisation business corporation store shop restaurant service agency agent
    contractor establishment hotel dentist clinic physician hospital attorney plumber electrician
    bakery barorpub salon spa club gym museum library school university company center repair
    dealer brewery winery pharmacy florist ngo theater venue office locksmith""".split()
)
"""This is how the schema.org types of businesses and institutions end."""
