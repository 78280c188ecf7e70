"""Measures the reader: python -m benchmarks.reader DATA [--cross-validate | --command]"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

import django
import trafilatura

from benchmarks.reader_pages import FOLDS, LabelledPage, load_pages, word_f1
from extractors.page import PageError
from extractors.reader.layout import Layout
from extractors.reader.model import ReaderModel
from extractors.reader.page_type import PageType, link_ratio
from extractors.reader.summary import read_page

Figures = dict[str, float]
_PEER = """import sys, trafilatura, warcio
for record in warcio.ArchiveIterator(open(sys.argv[1], "rb")):
    if record.rec_type == "response":
        print(trafilatura.extract(record.content_stream().read()))"""
PUBLISHED_THRESHOLD = 0.6
"""The published rule takes a page with a higher `link_ratio` for an index."""


def read(page: LabelledPage, model: ReaderModel | None = None) -> tuple[str, str, str]:
    """Returns the page's kind, text and HTML, starting from its bytes."""
    from gazetteer.current import current_gazetteer

    try:
        reading = read_page(page.parse(), current_gazetteer(), model=model)
    except PageError:
        return PageType.CONTENT, "", ""
    return reading["kind"], reading["text"], reading["html"]


def read_with_peer(page: LabelledPage) -> tuple[str, str, str]:
    return "", trafilatura.extract(page.document.body, url=page.document.url) or "", ""


def sent_bytes(page: LabelledPage) -> int:
    """Returns the size of the uncompressed answer of /read, as a result links to it."""
    from django.contrib.auth.models import AnonymousUser
    from django.test import RequestFactory

    from search.reader.links import STEPS_FROM_A_RESULT
    from search.reader.presentation import lay_out, show
    from search.reader.visit import Visit

    request = RequestFactory().get("/read")
    request.user = AnonymousUser()
    visit = Visit(page.document.url, STEPS_FROM_A_RESULT, "pizza", None)
    try:
        return len(show(request, lay_out(visit, "", page.parse())).getvalue())
    except PageError:
        return 0


def measure(page: LabelledPage, model: ReaderModel | None) -> Figures:
    figures: Figures = {}
    readers: dict[str, Callable[[], tuple[str, str, str]]] = {
        "peer": lambda: read_with_peer(page),
        "ours": lambda: read(page, model),
    }
    for name, reader in readers.items():
        start = time.process_time()
        kind, text, html = reader()
        figures[f"{name} seconds"] = time.process_time() - start
        figures[f"{name} F1"] = word_f1(text, page.text)
    size = len(page.document.body)
    return figures | {
        "index": kind == PageType.INDEX,
        "published index": link_ratio(Layout(page.parse())) > PUBLISHED_THRESHOLD,
        "html": len(html.encode()) / size,
        "sent": sent_bytes(page) / size,
    }


def report(pages: list[LabelledPage], results: list[Figures]) -> None:
    groups: dict[str, list[Figures]] = defaultdict(list)
    for page, figures in zip(pages, results, strict=True):
        groups[page.type].append(figures)
    print("type           pages  text F1  trafilatura  as index  CPU ratio  html bytes  sent bytes")
    for name, rows in [*sorted(groups.items()), ("all", results)]:
        means = {}
        for key in rows[0]:
            means[key] = mean(row[key] for row in rows)
        html = median(row["html"] for row in rows)
        sent = median(row["sent"] for row in rows)
        print(
            f"{name:<14}{len(rows):>6}{means['ours F1']:>9.3f}{means['peer F1']:>13.3f}"
            f"{means['index']:>10.0%}{means['ours seconds'] / means['peer seconds']:>11.2f}"
            f"{html:>12.1%}{sent:>12.1%}"
        )
    print(f"CPU a page: {means['ours seconds']:.4f} s; trafilatura {means['peer seconds']:.4f} s")
    for key in ("index", "published index"):
        recalls = []
        for kind in PageType:
            hits = []
            for page, figures in zip(pages, results, strict=True):
                if page.kind == kind:
                    hits.append(figures[key] == (kind is PageType.INDEX))
            recalls.append(mean(hits))
        print(f"kind, balanced accuracy ({key}): {mean(recalls):.3f}")


def compare_commands(warc: Path) -> None:
    """Times each reader as a process of its own, from start-up to the last line of output."""
    ours = ["from mopsi.cli import main; main()", "read", "--json"]
    seconds = []
    for arguments in (ours, [_PEER]):
        command = [sys.executable, "-c", *arguments, str(warc)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        usage: resource.struct_rusage = os.wait4(process.pid, 0)[2]
        seconds.append(usage.ru_utime + usage.ru_stime)
    print(f"CPU {seconds[0]:.1f} s; trafilatura {seconds[1]:.1f} s: {seconds[0] / seconds[1]:.2f}")


def held_out_models(pages: list[LabelledPage]) -> list[ReaderModel | None]:
    from benchmarks.reader_training import prepare, train

    examples = prepare(pages)
    models: list[ReaderModel | None] = []
    for fold in range(FOLDS):
        models.append(train([example for example in examples if example.page.fold != fold]))
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument(
        "--cross-validate", action="store_true", help="read each site with weights from the others"
    )
    parser.add_argument("--command", action="store_true", help="time the whole command instead")
    options = parser.parse_args()
    if options.command:
        compare_commands(options.data / "pages" / "reader.warc.gz")
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "mopsi.settings"
    django.setup()
    pages = load_pages(options.data)
    models = held_out_models(pages) if options.cross_validate else [None] * FOLDS
    measure(pages[0], None)  # Both readers load what they need on first use.
    report(pages, [measure(page, models[page.fold]) for page in pages])


if __name__ == "__main__":
    main()
