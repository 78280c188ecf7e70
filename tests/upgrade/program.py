"""A program written against the released Python names. It prints what they give it, as JSON."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "mopsi.settings"
django.setup()

from extractors.extract import extract  # noqa: E402
from extractors.page import Page  # noqa: E402
from gazetteer.current import current_gazetteer  # noqa: E402
from search.pipeline import search, stream  # noqa: E402
from search.providers import Hit, Provider, Question  # noqa: E402
from search.providers.base import Fault, ProviderError  # noqa: E402
from search.request import Parameters, make_request  # noqa: E402


class Guide(Provider):
    name = "guide"

    def search(self, question, deadline):
        if question.town != "Joensuu":
            raise ProviderError(Fault.NO_ANSWER, "It knows one town.")
        return [Hit("https://hiillos.example/", question.query, "Pizza")]


def ask_guide(town):
    try:
        return [asdict(hit) for hit in Guide().search(Question("pizza", town, "FI", "en"), None)]
    except ProviderError as error:
        return str(error)


def extracted(path):
    page = Page.parse(path.read_bytes(), "https://hiillos.example/")
    found = extract(page, current_gazetteer())
    services = [
        {part: getattr(service, part) for part in ("name", "phone", "opening_hours", "image")}
        | {"address": asdict(service.address), "point": asdict(service.pin.point)}
        for service in found.services
    ]
    parts = ("url", "function", "name", "image", "logo", "updated")
    return {part: getattr(found, part) for part in parts} | {"services": services}


def best_of(answer):
    place = answer.results[0].place
    return {"id": place.id, "name": place.name, "complete": answer.complete}


house = current_gazetteer().geocode("Korpipolku 2, Joensuu")[0]
request = make_request(Parameters(q="florist", near="Joensuu", radius=5000, limit=3))
told = {
    "extract": extracted(Path(sys.argv[1])),
    "geocode": asdict(house.point),
    "reverse": asdict(current_gazetteer().reverse(house.point).address),
    "search": best_of(search(request)),
    "stream": best_of(list(stream(request))[-1]),
    "provider": [ask_guide("Joensuu"), ask_guide("Turku")],
}
print(json.dumps(told))
