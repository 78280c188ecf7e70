"""Made-up pages, in the layouts that directories, chains, newspapers and small firms use."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from extractors.extract import extract
from extractors.page import Page
from gazetteer.gazetteer import open_gazetteer


@dataclass(frozen=True)
class Firm:
    name: str
    street: str
    town: str
    phone: str
    e164: str
    slug: str
    blurb: str

    @property
    def address(self):
        return f"{self.street}, {self.town}"


AMERICAN = [
    Firm("Alder & Oak", "58 Alder Lane", "Salem, OR 97301", "(503) 555-0141", "+15035550141",
         "alder", "Sourdough from a wood-fired oven, and the best buns in the valley."),
    Firm("Nora's Kitchen", "210 Mill Street", "Salem, OR 97301", "(503) 555-0172", "+15035550172",
         "nora", "A family diner that has served breakfast all day for thirty years."),
    Firm("The Copper Kettle", "9 Ferry Road", "Salem, OR 97302", "(503) 555-0113", "+15035550113",
         "kettle", "Forty kinds of tea in a quiet room that looks over the river."),
]  # fmt: skip
FINNISH = [
    Firm("Leipomo Aamu", "Tikkakuja 7", "80100 Joensuu", "013 123 456", "+35813123456",
         "aamu", "Ruisleipää ja karjalanpiirakoita suoraan uunista joka arkiaamu."),
    Firm("Pyöräpaja Ketju", "Sepänkuja 3", "80100 Joensuu", "040 123 4567", "+358401234567",
         "ketju", "Huollamme kaikki pyörät saman päivän aikana ilman ajanvarausta."),
    Firm("Kukkakauppa Vuokko", "Rantakatu 21", "80100 Joensuu", "050 765 4321", "+358507654321",
         "vuokko", "Kimput ja asetelmat arkeen sekä juhlaan, myös kotiin tuotuina."),
]  # fmt: skip
GERMAN = [
    Firm("Bäckerei Sonnenkorn", "Lindwurmweg 18", "28195 Bremen", "0421 123456", "+49421123456",
         "korn", "Brot und Brötchen aus eigener Backstube, jeden Morgen frisch."),
    Firm("Zum Goldenen Anker", "Falkenauer Straße 6", "28195 Bremen", "0421 654321", "+49421654321",
         "anker", "Fisch und norddeutsche Küche mit einem Blick auf den Fluss."),
    Firm("Radhaus Weser", "Amselgasse 7", "28199 Bremen", "0421 987654", "+49421987654",
         "rad", "Räder kaufen, leihen oder reparieren lassen, auch ohne Termin."),
]  # fmt: skip


@cache
def towns_only():
    return open_gazetteer(Path(__file__).with_name("nothing-loaded"))


def page_of(body, title="", url="https://example.org/page", head=""):
    html = f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    return Page.parse(html, url)


def extracted(body, title="", url="https://example.org/page", head="", **options):
    return extract(page_of(body, title, url, head), towns_only(), **options)


def each(template, firms):
    return "".join(template.format(f=firm, n=n) for n, firm in enumerate(firms, 1))
