import json

import pytest

from extractors.results import Function
from tests.extractors.layouts import AMERICAN, each, extracted

ADDRESS = "58 Alder Lane, Salem, OR 97301"
NAV = '<nav><a href="/">Home</a> <a href="/contact">Contact</a></nav>'
REPORT = f"""<h1>Fire closes downtown bakery</h1><p>By Ann Reed</p><p>Published 3 May 2026</p>
    <p>A fire broke out on Tuesday night in the bakery at {ADDRESS}, and burned for two hours
    before it was put out, police said.</p><p>Nobody was hurt, according to the fire chief, who told
    reporters that the cause of the blaze is not yet known and that an inquiry has begun.</p>"""
STALL = """<h1>Van hits sourdough stall at market</h1><p>12 May 2026</p><p>A van crashed into
    a sourdough stall outside {} on Saturday morning.</p><p>No one was injured. The owner said that
    the stall would be back next week.</p>"""
ESSAY = "<p>" + "Bread rises best when the dough is left in a warm place for the night. " * 9


def markup(kind, **properties):
    return f'<script type="application/ld+json">{json.dumps({"@type": kind} | properties)}</script>'


# The body, the title, the URL and the head.
READING = {
    "news report": (REPORT, "Fire closes bakery | Salem Courier", "https://sc.example/news/fire"),
    "news report at a plain URL": (REPORT, "Fire closes bakery", "http://127.0.0.1:8000/a.html"),
    "saved news report": (REPORT, "Fire closes bakery", "file:///home/me/index.html"),
    "news report above the paper's address": (
        REPORT + "<footer>Salem Courier, 1 Press Street, Salem, OR 97301, 503-555-0100</footer>",
        "Fire closes bakery | Salem Courier", "https://sc.example/2026/05/03/fire",
    ),
    "news report whose only address is the paper's": (
        REPORT.replace(ADDRESS, "the square") + f"<footer>Salem Courier, {ADDRESS}</footer>",
        "Fire closes bakery | Salem Courier", "https://sc.example/news/fire", markup("NewsArticle"),
    ),
    "news report with only markup to show it": (
        f"<h1>Bakery to close</h1><p>The bakery at {ADDRESS} will close.</p>",
        "Bakery to close", "https://sc.example/a/1", markup("NewsArticle"),
    ),
    "news report with nothing but its words": (
        f"""<article><h1>Man arrested after break-in</h1><time>3 May 2026</time><p>Police arrested
        a man on Monday after a break-in at a shop at {ADDRESS}, a spokesman said.</p></article>""",
        "Man arrested after break-in", "https://sc.example/1",
    ),
    "short report with no byline": (
        STALL.format(ADDRESS), "Van hits sourdough stall | Valley Voice", "http://127.0.0.1:81/",
    ),
    "short report above the paper's address": (
        STALL.format("the library") + f"<footer>Salem Herald, {ADDRESS}, 503-555-0100</footer>",
        "Van hits sourdough stall - Salem Herald", "http://127.0.0.1:81/van.html",
    ),
    "report under a newspaper's menu": (
        "<a href=/n>News</a> <a href=/s>Sport</a> <a href=/w>Weather</a><h1>Market gets a new "
        f"sourdough stall</h1><p>It opens on Friday.</p><p>Where: {ADDRESS}</p>",
        "Market gets a new sourdough stall | The Salemite", "https://salemite.example/stall",
    ),
    "report in the words of a driver's mishap": (
        f"""<h1>Van hits sourdough stall</h1><p>A van reversed into a sourdough stall at {ADDRESS}
        on Tuesday, and loaves were scattered across the road.""",
        "Van hits sourdough stall | Salem Gazette", "http://127.0.0.1:81/",
    ),
    "report whose paper is named only in its footer": (
        f"""<h1>Van hits sourdough stall</h1><p>By Jo Smith</p><p>A van hit a stall on Tuesday
        morning.</p><footer>Metro newsroom, {ADDRESS}</footer>""",
        "Van hits sourdough stall | Metro", "http://127.0.0.1:81/",
    ),
    "police log": (
        "<h1>Police log</h1><p>By Ann Reed</p>" + each(
            "<p>Officers were called to {f.address} on Monday after a neighbour reported that a "
            "window had been broken, police said.</p>", AMERICAN),
        "Police log | Salem Courier", "https://sc.example/news/log",
    ),
    "Finnish news report": (
        """<h1>Leipomossa syttyi tulipalo</h1><p>Julkaistu 3.5.2026</p><p>Tulipalo syttyi yöllä
        osoitteessa Tikkakuja 7, 80100 Joensuu, kertoo poliisi. Pelastuslaitoksen mukaan kukaan ei
        loukkaantunut palossa.</p>""", "Leipomossa syttyi tulipalo", "https://ks.example/a/123",
    ),
    "German news report": (
        """<h1>Brand in Bäckerei</h1><p>Von Anna Roth</p><p>In der Nacht hat es in einer Bäckerei am
        Lindwurmweg 18, 28195 Bremen gebrannt, teilte die Polizei mit. Verletzt wurde niemand, sagte
        ein Sprecher.</p>""", "Brand in Bäckerei - Weser-Zeitung", "https://wz.example/brand",
    ),
    "encyclopedia with a fact box": (
        f"<h1>Alder House</h1><table><tr><th>Address<td>{ADDRESS}</table>{ESSAY}[1]<h2>References",
        "Alder House - Openpedia", "https://en.openpedia.example/wiki/Alder_House",
    ),
    "encyclopedia at a plain URL": (
        f"""<h1>Alder House</h1><p>From Openpedia, the free encyclopedia</p><p>Alder House is a
        historic building at {ADDRESS}. It was built in 1890 as a bakery and is now a ruin.</p>""",
        "Alder House", "http://127.0.0.1:8000/alder.html",
    ),
    "forum thread": (
        "<h1>Best bakery?</h1>" + each(
            "<div class=post><h3>User{n}</h3><p>Try this:<br>{f.address}</p><p>Reply</p></div>",
            AMERICAN),
        "Best bakery? - Salem Forums", "https://talk.example/t/123",
    ),
    "forum thread of two posts": (
        f"""<h1>Any good bakeries?</h1><div class=post><b>sam82</b> wrote: where do you buy bread?
        </div><div class=post><b>lee</b> wrote: I go to the one at {ADDRESS}, it is great</div>""",
        "Any good bakeries?", "https://talk.example/forum/viewtopic.php?t=1",
    ),
    "travel diary": (
        f"<h1>My weekend</h1>{ESSAY}<p>Then I walked to the old shop at {ADDRESS} and had a bun.",
        "My weekend", "https://me.example/2026/05/my-weekend", markup("BlogPosting"),
    ),
    "article without an address": (
        NAV + "<h1>Why bread rises</h1>" + ESSAY * 8, "Why bread rises",
        "https://mag.example/blog/why-does-bread-rise-at-all",
    ),
    "manual": (NAV + ESSAY, "Ovens", "https://x.example/a", '<meta name=generator content=MkDocs>'),
}  # fmt: skip

SINGLE = {
    "home page without an address": (NAV + "<h1>Fresh bread</h1>", "Aamu", "https://a.example/"),
    "home page that is a picture": ("<img src=front.jpg>", "", "https://a.example/index.html"),
    "wordy home page marked as an article": (
        NAV + ESSAY * 8, "Aamu", "https://a.example/", markup("Article"),
    ),
    "home page with a news column": (
        NAV + "<h1>Aamu</h1><p>Posted on 3 May 2026</p><p>We have a new oven, said our baker.</p>",
        "Aamu News", "https://a.example/fi/",
    ),
    "inner page without an address": (NAV + ESSAY, "Cakes", "https://a.example/cakes"),
    "service page that a plug-in marks as an article": (
        NAV + "<h1>Drains</h1><p>We clear drains. Call us on (503) 555-0141.</p>" + ESSAY * 7,
        "Drains", "https://a.example/emergency-drain-cleaning-in-salem", markup("Article"),
    ),
    "menu full of prices": (
        NAV + "<p>Pizza €12</p>" * 40, "Menu", "https://a.example/our-pizza-and-pasta-menu",
    ),
    "shop's product page": (
        NAV + "<h1>Rye loaf</h1>", "Rye loaf",
        "https://a.example/products/rye", markup("Product"),
    ),
    "address in a sentence": (
        f"<h1>About</h1><p>You will find our little bakery at {ADDRESS}, next to the old mill.</p>",
        "About", "https://a.example/about",
    ),
    "firm's own announcement": (
        f"""<h1>We have moved</h1><p>Posted on 3 May 2026</p><p>From Monday we will welcome you to
        our shop at {ADDRESS}, where we have more room. Call us on 503-555-0141.""",
        "We have moved", "https://a.example/news/moved",
    ),
    "firm's blog post": (
        f"<h1>Why bread rises</h1><p>By Nora Hill</p>{ESSAY * 8}<footer>{ADDRESS}</footer>",
        "Why bread rises", "https://a.example/blog/2026/05/why", markup("BlogPosting"),
    ),
    "charity's press release": (
        f"""<h1>Food bank opens a second kitchen</h1><p>3 May 2026</p><p>It is a great day, said the
        director.</p><p>Salem Food Bank<br>{ADDRESS}</p>""",
        "Food bank opens a second kitchen | Salem Food Bank", "https://sfb.example/news/kitchen",
        markup("NewsArticle"),
    ),
    "bakery named like a newspaper, with a slogan": (
        f"<h1>Baker's Daily</h1><p>Fresh loaves.</p><p>{ADDRESS}</p>",
        "Fresh sourdough every single morning | Baker's Daily", "https://a.example/bread",
    ),
    "shop that is closed on Monday": (
        f"<h1>Salem Cycle Repair Shop</h1><p>We are closed on Monday.</p><p>{ADDRESS}</p>",
        "Salem Cycle Repair Shop", "https://a.example/",
    ),
    "law firm for accidents": (
        f"""<h1>Injured in a car crash in Salem?</h1><p>If you were hurt in a collision, we talk to
        the police and the witnesses for you. Call us on 503-555-0141.</p><p>{ADDRESS}</p>""",
        "Car accident lawyers | Hill Law", "https://hill.example/car-accidents",
    ),
    "venue called a forum": (
        f"<h1>Forum Cinema</h1><p>{ADDRESS}</p><p>Call us: 503-555-0141</p>", "Forum Cinema",
        "https://forum.example/forum/contact",
    ),
    "builder with references": (
        f"<h1>Acme</h1><h2>References</h2><p>They said it was quick.</p><p>{ADDRESS}</p>",
        "Acme Builders", "https://a.example/about",
    ),
    "club on wiki software": (
        f"<h1>Salem Makers</h1><h2>Opening hours</h2><p>Visit us:</p><p>{ADDRESS}</p>",
        "Salem Makers", "https://a.example/", "<meta name=generator content=DokuWiki>",
    ),
    "pub named like a newspaper": (
        f"<h1>The Trading Post</h1><p>The pub stands at {ADDRESS} and has long served ale.",
        "The Trading Post", "https://a.example/story",
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", READING)
def test_pages_for_reading_are_no_service(kind):
    assert extracted(*READING[kind]).function == Function.NON_SERVICE


@pytest.mark.parametrize("kind", SINGLE)
def test_small_firms_pages_are_services(kind):
    assert extracted(*SINGLE[kind]).function == Function.SINGLE


def test_a_mentioned_address_is_reported_but_not_under_the_papers_name():
    [service] = extracted(*READING["news report"]).services
    assert (service.address.street, service.name) == ("Alder Lane", None)


def test_a_stall_that_a_firms_blog_mentions_is_not_its_branch():
    post = f"{ESSAY}<p>Last week the stall at 9 Ferry Road, Salem, OR 97302 was broken into again."
    url, head = "https://locks.example/blog/2026/05/why-stalls-need-locks", markup("BlogPosting")
    found = extracted(f"{post}<footer>Salem Locks, {ADDRESS}</footer>", "Salem Locks", url, head)
    assert found.function == Function.SINGLE
    assert [(s.name, s.address.street, s.is_mention) for s in found.services] == [
        ("Salem Locks", "Alder Lane", False),
        (None, "Ferry Road", True),
    ]


def test_a_newspapers_guide_is_a_directory():
    guide = each("<h2>{f.name}</h2><p>{f.blurb} You will find it at {f.address}.</p>", AMERICAN)
    url = "https://sc.example/news/2026/05/03/three-cafes"
    found = extracted(guide, "Three cafés to try | Salem Courier", url, markup("NewsArticle"))
    assert found.function == Function.DIRECTORY


def test_offices_in_a_footer_are_a_brand():
    offices = each("<div><h4>Team {n}</h4>{f.address}</div>", AMERICAN)
    assert extracted(f"{ESSAY}<footer>{offices}</footer>", "Acme").function == Function.BRAND


def test_the_verdict_is_explained():
    [verdict] = extracted(*READING["news report"], explain=True).explanation["function"]
    assert verdict.value == "non-service"
    assert any(reason.startswith("byline +") for reason in verdict.reasons)
