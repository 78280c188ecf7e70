"""Lists the words that tell the parts of a page apart. After a change, train the weights again."""

from enum import IntEnum, auto

from gazetteer.locales import languages


class Part(IntEnum):
    """Names the role that an element's tag, class, id or ARIA role gives it."""

    MAIN = 0
    ARTICLE = auto()
    CONTENT = auto()
    BODY_TEXT = auto()
    NAVIGATION = auto()
    MENU = auto()
    """This is separate from navigation, because a restaurant's menu is its content."""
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
    Part.MAIN: "main",
    Part.ARTICLE: "article",
    Part.NAVIGATION: "nav",
    Part.HEADER: "header",
    Part.FOOTER: "footer",
    Part.SIDEBAR: "aside",
    Part.OVERLAY: "dialog",
    Part.FORM: "form fieldset label",
    Part.BUTTON: "button",
    Part.HIDDEN: "noscript",
    Part.QUESTIONS: "details",
    Part.FIGURE: "figure figcaption",
    Part.LIST: "ul ol dl",
    Part.TABLE: "table",
    Part.CODE: "pre",
    Part.QUOTE: "blockquote",
    Part.SECTION: "section",
    Part.LINK: "a",
}
ROLE_WORDS = {
    Part.MAIN: "main maincontent primary",
    Part.ARTICLE: "article post entry story blog hentry",
    Part.CONTENT: "content contents",
    Part.BODY_TEXT: """articlebody body prose rich richtext rte wysiwyg markdown text editor
        description paragraph copy cooked bbwrapper""",
    Part.NAVIGATION: """nav navbar navigation navi topnav mainnav subnav sidenav megamenu mega
        submenu mainmenu topmenu menubar dropdown drawer offcanvas skip""",
    Part.MENU: "menu menus",
    Part.BREADCRUMB: "breadcrumb breadcrumbs crumbs crumb",
    Part.HEADER: "header masthead topbar banner toolbar announcement",
    Part.FOOTER: "footer foot contentinfo copyright colophon legal disclaimer disclosure bottom",
    Part.SIDEBAR: "sidebar aside side rail complementary secondary sticky",
    Part.WIDGET: "widget widgets",
    Part.ADVERT: """ad ads advert adverts advertisement advertising adsbygoogle adsense sponsor
        sponsored sponsors dfp taboola outbrain""",
    Part.PROMOTION: "promo promotion cta newsletter subscribe subscription signup optin donate",
    Part.RELATED: """related recommended recommendations recommend similar popular trending recent
        latest more upsell upsells recirc recirculation""",
    Part.SOCIAL: "share sharing sharedaddy social socials follow facebook twitter reactions",
    Part.COMMENT: "comment comments commentlist respond disqus",
    Part.REVIEW: "review reviews testimonial testimonials rating ratings",
    Part.BYLINE: """author byline bio meta metadata date time avatar user profile signature stats
        published credit""",
    Part.TAGS: "tags tag categories category topics badge label",
    Part.OVERLAY: "modal popup dialog overlay lightbox tooltip popover alert cart minicart",
    Part.CONSENT: "cookie cookies consent gdpr onetrust cmplz cky cookiebot",
    Part.FORM: "form search login gform wpcf field",
    Part.BUTTON: "button btn buttons actions controls",
    Part.FACET: "filter filters facet facets sort refinement swatch",
    Part.PAGER: "pagination pager paging prev previous next pagenav",
    Part.CONTENTS: "toc toctree",
    Part.HIDDEN: "sr visually visuallyhidden hidden hide invisible",
    Part.CARD: "card cards teaser tile excerpt listing grid results",
    Part.PRODUCT: "product products price collection",
    Part.CAROUSEL: "carousel slider swiper slick slide gallery",
    Part.QUESTIONS: "faq faqs accordion tab tabs tabpanel question answer",
    Part.HERO: "hero intro lead summary subtitle headline title",
    Part.FORUM: "forum thread topic message reply discussion postbody",
    Part.FIGURE: "caption",
    Part.CODE: "code highlight",
}
for _role in (Part.CONTENT, Part.MENU, Part.ADVERT):
    ROLE_WORDS[_role] += " " + " ".join(languages.words(f"markup.{_role.name.lower()}"))

# Words that mark a short line as boilerplate, in a list for each kind of boilerplate.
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
OFF_SCREEN_CLASSES = frozenset(
    """sr-only visually-hidden visuallyhidden screen-reader-text off-screen offscreen show-for-sr
    element-invisible""".split()
)
