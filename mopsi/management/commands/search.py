"""`mopsi search`: one search, as a table or as the API's GeoJSON."""

import json
from typing import Any

from django.core.management.base import CommandParser

from mopsi.management.base import MopsiCommand
from search.answer import Answer
from search.formats.explanation import explanation
from search.formats.geojson import feature_collection
from search.formats.table import table
from search.pipeline import search
from search.ranking.notices import NoticeKind
from search.request import DEFAULT_LIMIT, Parameters, SearchRequest, Sort, make_request
from search.runtime.workers import Pool, page_workers
from search.sources.web.live_search import would_ask


class Command(MopsiCommand):
    help = "Search for services near a place."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("query", help="such as pizza, or 'pizza in Turku'")
        parser.add_argument("--near", metavar="PLACE", help="a town, postcode or address")
        parser.add_argument("--lat", type=float, metavar="N")
        parser.add_argument("--lon", type=float, metavar="N")
        parser.add_argument("--radius", type=float, metavar="M", help="in metres")
        parser.add_argument("--sort", choices=[sort.value for sort in Sort], default="best")
        parser.add_argument("--open-now", action="store_true", help="only places known to be open")
        parser.add_argument("--open-at", metavar="TIME", help="such as 21:30 or sunday")
        parser.add_argument("--with", dest="with_", metavar="FACTS", help="such as vegan,wifi")
        parser.add_argument("--without", metavar="WORDS", help="such as pizza,smoking,Starbucks")
        parser.add_argument("--max-price", type=float, metavar="AMOUNT", help="of a matching item")
        parser.add_argument("--limit", type=int, default=DEFAULT_LIMIT, metavar="N")
        parser.add_argument("--json", action="store_true", help="print GeoJSON")
        parser.add_argument(
            "--explain", action="store_true", help="add the readings of the words, with their costs"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        names = "near lat lon radius open_now open_at with_ without max_price limit".split()
        given = {name: options[name] for name in names}
        request = make_request(Parameters(q=options["query"], sort=Sort(options["sort"]), **given))
        answer = _search(request)
        if options["json"]:
            self.stdout.write(json.dumps(feature_collection(answer), ensure_ascii=False))
        else:
            self.stdout.write(table(answer))
        if options["explain"]:  # Beside GeoJSON it goes to standard error, so that pipes work.
            output = self.stderr if options["json"] else self.stdout
            output.write("\n" + explanation(answer), style_func=str)
        self._warn_about(answer)

    def _warn_about(self, answer: Answer) -> None:
        for problem in answer.problems:
            self.warn(f"{problem.source}: {problem.message}")
        for notice in answer.notices:
            if notice.kind is not NoticeKind.EMERGENCY:  # The output begins with that.
                self.warn(str(notice))
        labels = [namesake.label for namesake in answer.request.namesakes]
        if labels:
            self.warn(f"Other places of that name: {'; '.join(labels)}.")


def _search(request: SearchRequest) -> Answer:
    if not would_ask(request):
        return search(request, refresh_behind=False)
    from search.sources.web.warmup import warm_up_reading

    warm_up_reading()  # Its second of imports should not come out of the deadline.
    with page_workers.started(Pool()):
        return search(request, refresh_behind=False)
