"""The words that tell the parts of a page apart. Changing them calls for new weights."""

from enum import IntEnum, auto

from gazetteer.locales import languages


class Role(IntEnum):
    """What an element's tag, class, id or ARIA role says that it is."""

    MAIN = 0
    ARTICLE = auto()
    CONTENT = auto()
    BODY_TEXT = auto()
    NAVIGATION = auto()
    MENU = auto()
    """Apart from navigation, because a restaurant's menu is its content."""
    BREADCRUMB = auto()
    HEADER = auto()
    FOOTER = auto()
    SIDEBAR = auto()
    WIDGET = auto()
    ADVERT = auto()
    PROMOTION = auto()
    RELATED = auto()
    SOCIAL = auto()
    COMMENT = auto()
    REVIEW = auto()
    BYLINE = auto()
    TAGS = auto()
    OVERLAY = auto()
    CONSENT = auto()
    FORM = auto()
    BUTTON = auto()
    FACET = auto()
    PAGER = auto()
    CONTENTS = auto()
    HIDDEN = auto()
    CARD = auto()
    PRODUCT = auto()
    CAROUSEL = auto()
    QUESTIONS = auto()
    HERO = auto()
    FORUM = auto()
    FIGURE = auto()
    LIST = auto()
    TABLE = auto()
    CODE = auto()
    QUOTE = auto()
    SECTION = auto()
    LINK = auto()


ROLE_TAGS = {
    Role.MAIN: "main",
    Role.ARTICLE: "article",
    Role.NAVIGATION: "nav",
    Role.HEADER: "header",
    Role.FOOTER: "footer",
    Role.SIDEBAR: "aside",
    Role.OVERLAY: "dialog",
    Role.FORM: "form fieldset label",
    Role.BUTTON: "button",
    Role.HIDDEN: "noscript",
    Role.QUESTIONS: "details",
    Role.FIGURE: "figure figcaption",
    Role.LIST: "ul ol dl",
    Role.TABLE: "table",
    Role.CODE: "pre",
    Role.QUOTE: "blockquote",
    Role.SECTION: "section",
    Role.LINK: "a",
}
ROLE_WORDS = {
    Role.MAIN: "main maincontent primary",
    Role.ARTICLE: "article post entry story blog hentry",
    Role.CONTENT: "content contents",
    Role.BODY_TEXT: """articlebody body prose rich richtext rte wysiwyg markdown text editor
        description paragraph copy cooked bbwrapper""",
    Role.NAVIGATION: """nav navbar navigation navi topnav mainnav subnav sidenav megamenu mega
        submenu mainmenu topmenu menubar dropdown drawer offcanvas skip""",
    Role.MENU: "menu menus",
    Role.BREADCRUMB: "breadcrumb breadcrumbs crumbs crumb",
    Role.HEADER: "header masthead topbar banner toolbar announcement",
    Role.FOOTER: "footer foot contentinfo copyright colophon legal disclaimer disclosure bottom",
    Role.SIDEBAR: "sidebar aside side rail complementary secondary sticky",
    Role.WIDGET: "widget widgets",
    Role.ADVERT: """ad ads advert adverts advertisement advertising adsbygoogle adsense sponsor
        sponsored sponsors dfp taboola outbrain""",
    Role.PROMOTION: "promo promotion cta newsletter subscribe subscription signup optin donate",
    Role.RELATED: """related recommended recommendations recommend similar popular trending recent
        latest more upsell upsells recirc recirculation""",
    Role.SOCIAL: "share sharing sharedaddy social socials follow facebook twitter reactions",
    Role.COMMENT: "comment comments commentlist respond disqus",
    Role.REVIEW: "review reviews testimonial testimonials rating ratings",
    Role.BYLINE: """author byline bio meta metadata date time avatar user profile signature stats
        published credit""",
    Role.TAGS: "tags tag categories category topics badge label",
    Role.OVERLAY: "modal popup dialog overlay lightbox tooltip popover alert cart minicart",
    Role.CONSENT: "cookie cookies consent gdpr onetrust cmplz cky cookiebot",
    Role.FORM: "form search login gform wpcf field",
    Role.BUTTON: "button btn buttons actions controls",
    Role.FACET: "filter filters facet facets sort refinement swatch",
    Role.PAGER: "pagination pager paging prev previous next pagenav",
    Role.CONTENTS: "toc toctree",
    Role.HIDDEN: "sr visually visuallyhidden hidden hide invisible",
    Role.CARD: "card cards teaser tile excerpt listing grid results",
    Role.PRODUCT: "product products price collection",
    Role.CAROUSEL: "carousel slider swiper slick slide gallery",
    Role.QUESTIONS: "faq faqs accordion tab tabs tabpanel question answer",
    Role.HERO: "hero intro lead summary subtitle headline title",
    Role.FORUM: "forum thread topic message reply discussion postbody",
    Role.FIGURE: "caption",
    Role.CODE: "code highlight",
}
for _role in (Role.CONTENT, Role.MENU, Role.ADVERT):
    ROLE_WORDS[_role] += " " + " ".join(languages.words(f"markup.{_role.name.lower()}"))

# Words that mark a short line as a site's furniture, by the piece of furniture.
CUE_WORDS = [
    languages.phrases(f"reader.{cue}")
    for cue in "legal appeal sharing onward discussion byline shop contact questions".split()
]
ADVERT_LABELS = languages.words("reader.advert_labels")
ADVERT_HOSTS = frozenset(
    """ad ads adserver adservice adclick doubleclick googlesyndication googleadservices
    googletagmanager adform adnxs taboola outbrain criteo""".split()
)
DECORATION_WORDS = frozenset(
    "avatar avatars gravatar icon icons emoji sprite spacer pixel spinner placeholder".split()
)
PLACEHOLDER_WORDS = frozenset(
    """ajax blank clear default dummy empty fallback gray grey lazy lazyload load loader loading
    missing no noimage preloader px trans transparent""".split()
)
CONTROL_LABELS = frozenset(languages.phrases("reader.controls"))
INDEX_PATH_WORDS = languages.words("reader.index_paths")
CONTENT_PATH_WORDS = languages.words("reader.content_paths")
