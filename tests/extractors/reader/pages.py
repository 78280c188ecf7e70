"""Made-up pages for the reader's tests."""

from extractors.page import Page

URL = "https://aamu.example/menu"
NAVIGATION = """<nav><ul><li><a href="/">Home</a><li><a href="/menu">Our menu</a>
<li><a href="/story">Story</a><li><a href="/contact">Find us</a></ul></nav>"""
FOOTER = """<footer>Leipomo Aamu<br>Tikkakuja 7<br>80100 Joensuu<br>Tel. 013 137 017<br>
Open Mon-Fri 10:00-18:00<p>© 2026 All rights reserved. <a href="/privacy">Privacy</a></footer>"""
DISHES = {
    "Vegan burger": "13,50 €",
    "Beef stew": "16,00 €",
    "Salmon soup": "12,00 €",
    "Lentil curry, VEGAN": "11,90 €",
    "Crème brûlée": "7,00 €",
}
PARAGRAPHS = [
    f"In week {n} the dough rests overnight in the cellar, where the cold slows the yeast and "
    "lets the rye develop its sourness. By morning it is ready for the oven, and so are we."
    for n in range(1, 7)
]


def parse(html, url=URL):
    return Page.parse(html, url)


def site_page(main, title="Leipomo Aamu", navigation=NAVIGATION, footer=FOOTER):
    head = f'<!doctype html><html lang="en"><title>{title}</title>'
    return f"{head}<body>{navigation}{main}{footer}</body></html>"


def menu(row="<li><span>{}</span> <span>{}</span></li>", around="<ul>{}</ul>"):
    return around.format("".join(row.format(*dish) for dish in DISHES.items()))


def story(extra="", paragraphs=PARAGRAPHS):
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<article><h1>How we bake</h1>{text}{extra}</article>"


def headlines(subject, count=6):
    items = (
        f'<li><a href="/{subject}/{n}">The latest on {subject} in our town, part {n}</a></li>'
        for n in range(count)
    )
    return f"<div><h2>{subject.title()}</h2><ul>{''.join(items)}</ul></div>"
