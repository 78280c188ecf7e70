"""Measures how clean the lists from Overture's real places are, by the data's own scorer.

Usage: python -m benchmarks.lists DATA [--write] [--errors]

Each town is searched with weights learnt from the others. `--write` learns the shipped weights
from all the towns.
"""

import argparse
import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from unittest.mock import patch
from wsgiref.simple_server import WSGIRequestHandler, make_server

from django.core.wsgi import get_wsgi_application
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.everyday import MOMENT, score
from benchmarks.scratch import scratch_home
from gazetteer.geometry import Point

if TYPE_CHECKING:
    from search.models import Listing
    from search.places.belief.judgement import Weights

REGULARISATION = 2.0
BARE_COPY_WEIGHT = 0.3
"""Each record is also learnt from without the fields that some layouts lack."""
UNSURE_WEIGHT = 0.15
"""An unsure record counts this much on each side."""
OTHER_KIND_WEIGHT = 0.4
"""A record of the wrong kind counts this much as one that exists."""
MIN_WEIGHT = 0.05
MAX_MOVED_M = 20_000


class Example(NamedTuple):
    town: str
    model: str
    features: dict[str, float]
    is_right: bool
    weight: float


def files_of(data: Path) -> list[Path]:
    return [data / "postcodes/US.zip", *sorted(data.glob("places/towns/*"))]


def read_searches(data: Path) -> list[str]:
    return (data / "places/lists.jsonl").read_text(encoding="utf-8").splitlines()


def read_examples(searches: Sequence[str]) -> list[Example]:
    """Pairs each label with its stored record, so the towns must be loaded."""
    examples: list[Example] = []
    for search in map(json.loads, searches):
        for label, verdict in _labels(search):
            record = _record_of(label)
            if record:
                examples += _examples(search, record, verdict)
    return examples


def _labels(search: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    for verdict in ("good", "unsure"):
        for group in search[verdict]:
            for label in group:
                yield label, verdict
    for label in search["bad"]:
        yield label, label["why"]


def _record_of(label: dict[str, Any]) -> "Listing | None":
    from search.models import Listing
    from search.places.cells import cell_of
    from search.places.findings import JUDGED_SOURCE, Finding

    point = Point(label["lat"], label["lon"])
    named = Listing.objects.filter(name=" ".join(label["name"].split()))
    for listing in named.filter(cell=cell_of(point)):
        if listing.source == JUDGED_SOURCE and listing.point.distance_to(point) < 1:
            return listing
    for listing in named.filter(findings__contains=Finding.MOVED):
        # Once a pin is mended, a label that blames it no longer holds.
        if label.get("why") != "pin" and listing.point.distance_to(point) < MAX_MOVED_M:
            return listing
    return None


def _examples(search: dict[str, Any], record: "Listing", verdict: str) -> Iterator[Example]:
    from search.models import Listing
    from search.places.belief.features import existence_features, kind_features, main_kind_feature
    from search.places.findings import JUDGED_SOURCE

    others = list(Listing.objects.filter(place_id=record.place_id).exclude(pk=record.pk))
    is_mapped = any(other.source != JUDGED_SOURCE for other in others)
    tag = _asked_tag(search["q"], record)
    sides = [(verdict == "good", 1.0)]
    if verdict == "unsure":
        sides = [(True, UNSURE_WEIGHT), (False, UNSURE_WEIGHT)]
    versions = [(record, 1.0)]
    if record.confidence is not None:
        bare = copy(record)
        bare.confidence = None
        versions.append((bare, BARE_COPY_WEIGHT))
    for version, share in versions:
        listings = [version, *others]
        for is_right, weight in sides:
            if not is_mapped:
                features = existence_features(version, listings)
                # A kind that nobody asked for is labelled only where it is wrong.
                if not tag or tag in record.alternate_tags.split():
                    del features[main_kind_feature(record)]
                exists = is_right or verdict == "kind"
                doubt = OTHER_KIND_WEIGHT if verdict == "kind" else 1
                yield Example(search["town"], "existence", features, exists, doubt * share * weight)
            if tag and verdict not in ("pin", "no-place"):
                features = kind_features(tag, version, listings)
                yield Example(search["town"], "kind", features, is_right, share * weight)


def _asked_tag(words: str, record: "Listing") -> str:
    """Returns the record's tag that makes it the kind that was asked for, or ""."""
    from search.query.kinds import rules_met
    from search.query.named_kinds import kinds_named

    for kind in kinds_named(words, ("en",)):
        for rule in sorted(kind.rules & rules_met(record.categories), key=lambda rule: rule.text):
            return rule.required[-1]
    return ""


def learn(examples: Sequence[Example]) -> "Weights":
    from search.places.belief.judgement import Weights

    models = []
    for name in Weights._fields:
        own = [example for example in examples if example.model == name]
        vectorizer = DictVectorizer(sparse=False)
        rows = vectorizer.fit_transform([example.features for example in own])
        model = LogisticRegression(C=1 / REGULARISATION, max_iter=1000)
        model.fit(rows, [one.is_right for one in own], [one.weight for one in own])
        weights = {}
        for feature, weight in zip(vectorizer.feature_names_, model.coef_[0], strict=True):
            if abs(weight) >= MIN_WEIGHT:
                weights[feature] = round(float(weight), 2)
        weights["prior"] = round(float(model.intercept_[0]), 2)
        models.append(weights)
    return Weights(*models)


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def _serving(weights: "Weights") -> Iterator[str]:
    """Serves from this process, with these weights in place of the shipped ones."""
    from search.models import Listing
    from search.places.findings import JUDGED_SOURCE
    from search.places.indexing import refresh_listings

    with (
        patch("search.places.belief.judgement.shipped_weights", lambda: weights),
        patch("django.utils.timezone.now", lambda: MOMENT),
        make_server("127.0.0.1", 0, get_wsgi_application(), handler_class=_QuietHandler) as server,
    ):
        refresh_listings(Listing.objects.filter(source=JUDGED_SOURCE))  # Belief is stored.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def report(data: Path, errors: bool, write: bool) -> None:
    from search.places.belief.judgement import FORMAT, WEIGHTS_PATH

    searches = read_searches(data)
    examples = read_examples(searches)
    for town in dict.fromkeys(example.town for example in examples):
        weights = learn([example for example in examples if example.town != town])
        own = [search for search in searches if json.loads(search)["town"] == town]
        with _serving(weights) as url:
            print(f"{town}, held out", json.dumps(score(data, url, own, errors)), flush=True)
    if write:
        weights = learn(examples)
        stored = {"format": FORMAT, **weights._asdict()}
        WEIGHTS_PATH.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
        with _serving(weights) as url:
            print("all, learnt from all", json.dumps(score(data, url, searches)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--errors", action="store_true", help="list the mistakes")
    options = parser.parse_args()
    with scratch_home(MOPSI_PROVIDERS="none", MOPSI_RATE_LIMIT="0"):
        from search.sources.map_data.store import dataset_store

        for path in files_of(options.data):
            dataset_store().load(path)
        report(options.data, options.errors, options.write)


if __name__ == "__main__":
    main()
