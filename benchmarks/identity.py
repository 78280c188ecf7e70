"""Cross-validates the merging of listings: python -m benchmarks.identity DATA

With --write, it also learns the shipped weights from all the pairs.
"""

import argparse
import json
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from benchmarks.scratch import scratch_home
from gazetteer.datasets.importer import Importer

if TYPE_CHECKING:
    from search.places.identity.comparison import Comparison
    from search.places.identity.profile import Profile

FOLDS = 5
REGULARISATION = 0.3
NEIGHBOUR_WEIGHT = 0.75
MIN_NAMES_WITH_WORD = 3
"""A word that fewer names have counts as rare."""

Name = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class LabelledPair:
    first: "Profile"
    second: "Profile"
    same: bool


def read_profiles(path: Path) -> Iterator["Profile"]:
    """Yields the profiles of a file's places, as loading it would store them."""
    from search.places.identity.profile import Profile
    from search.sources.map_data.source import MapData

    with TemporaryDirectory() as folder:
        for form, points in Importer(Path(shutil.copy(path, folder))).files():
            listings = MapData(path.name, form.source, "", "").listings(points)
            for number, listing in enumerate(listings):
                listing.pk = number
                yield Profile.of(listing)


def _grid_cell(lat: float, lon: float) -> tuple[float, float]:
    return round(lat, 2), round(lon, 2)


def read_pairs(data: Path) -> list[LabelledPair]:
    """Returns the labelled pairs. Each has a grid cell of its own, by which it is found."""
    files = []
    for path in sorted(data.glob("places/pairs-*.geojsonl")):
        files.append({_grid_cell(one.lat, one.lon): one for one in read_profiles(path)})
    first, second = files
    pairs = []
    for line in (data / "places/pairs.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        cell = _grid_cell(row["lat"], row["lon"])
        pairs.append(LabelledPair(first[cell], second[cell], row["same"]))
    return pairs


@dataclass(frozen=True, slots=True)
class Maps:
    """Unlabelled maps, whose names give word counts and whose neighbours give more examples."""

    names: set[Name]
    neighbours: list[LabelledPair]


def read_maps(data: Path) -> Maps:
    names: set[Name] = set()
    neighbours: list[LabelledPair] = []
    for path in sorted([*data.glob("osm/*"), *data.glob("places/*.parquet")]):
        profiles = []
        for profile in read_profiles(path):
            if profile.words:
                profiles.append(profile)
                names.add(profile.words)
        neighbours += _neighbours(profiles)
    return Maps(names, neighbours)


def _neighbours(profiles: list["Profile"]) -> Iterator[LabelledPair]:
    """One map's entries of different kinds, where one name holds the other, are taken for two.

    Suppliers' pairs have few of these, and every town many: a station, and the kiosk named after
    it. Each is given as if from two sources.
    """
    from search.places.identity.candidates import candidate_pairs
    from search.places.identity.comparison import Pair, may_be_one
    from search.places.identity.names import Rarity

    rarity = Rarity({})
    for a, b in candidate_pairs(profiles, rarity):
        first, second = replace(a, dataset="first"), replace(b, dataset="second")
        pair = Pair(first, second, rarity)
        is_of_two_kinds = a.tags and b.tags and not (pair.same_kind or pair.same_name)
        if is_of_two_kinds and not pair.overlap.lesser_rest and may_be_one(pair):
            yield LabelledPair(first, second, False)


def learn(pairs: Sequence[LabelledPair], maps: Maps) -> "Comparison":
    from search.places.identity import comparison
    from search.places.identity.names import Rarity

    counts: Counter[str] = Counter()
    for name in maps.names:
        counts.update(set(name))
    for one in pairs:
        counts.update({*one.first.words, *one.second.words})
    rarity = Rarity({word: count for word, count in counts.items() if count >= MIN_NAMES_WITH_WORD})
    examples = [(one, 1.0) for one in pairs]
    examples += [(one, NEIGHBOUR_WEIGHT) for one in maps.neighbours]
    rows, labels, shares = [], [], []
    for one, share in examples:
        pair = comparison.Pair(one.first, one.second, rarity)
        if pair.a.words and pair.b.words and not comparison.names_rule_out(pair):
            rows.append(comparison.evidence(pair))
            labels.append(one.same)
            shares.append(share)
    model = LogisticRegression(C=1 / REGULARISATION, fit_intercept=False, max_iter=1000)
    model.fit([list(row.values()) for row in rows], labels, shares)
    weights = {}
    for feature, weight in zip(rows[0], model.coef_[0], strict=True):
        weights[feature] = round(float(weight), 2)
    return comparison.Comparison(weights, rarity)


def is_merged(pair: LabelledPair, comparison: "Comparison") -> bool:
    from search.places.identity.grouping import group

    return len(group([pair.first, pair.second], {}, comparison)) == 1


def cross_validate(pairs: Sequence[LabelledPair], maps: Maps) -> tuple[list[bool], list[bool]]:
    """Returns whether each pair, and each two neighbours, are merged when left out of training."""
    merged: dict[int, bool] = {}
    wrongly_merged: list[bool] = []
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    labels = [pair.same for pair in pairs]
    for fold, (training, testing) in enumerate(folds.split(pairs, labels)):
        other_neighbours = list(maps.neighbours)
        del other_neighbours[fold::FOLDS]
        training_pairs = [pairs[number] for number in training]
        comparison = learn(training_pairs, replace(maps, neighbours=other_neighbours))
        for number in testing:
            merged[number] = is_merged(pairs[number], comparison)
        for one in maps.neighbours[fold::FOLDS]:
            wrongly_merged.append(is_merged(one, comparison))
    return [merged[number] for number in range(len(pairs))], wrongly_merged


def figures(pairs: Sequence[LabelledPair], merged: Iterable[bool]) -> dict[str, float]:
    counts = Counter(zip(merged, (pair.same for pair in pairs), strict=True))
    right, wrong, missed = counts[True, True], counts[True, False], counts[False, True]
    return {
        "precision": round(right / (right + wrong), 3),
        "recall": round(right / (right + missed), 3),
        "f1": round(2 * right / (2 * right + wrong + missed), 3),
    }


def write(comparison: "Comparison") -> None:
    from search.places.identity.comparison import FORMAT, WEIGHTS_PATH

    words_by_count = defaultdict(list)
    for word, count in sorted(comparison.rarity.counts.items(), key=lambda one: (-one[1], one[0])):
        words_by_count[count].append(word)
    words = {count: " ".join(some) for count, some in words_by_count.items()}
    stored = {"format": FORMAT, "weights": comparison.weights, "words": words}
    WEIGHTS_PATH.write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--errors", action="store_true", help="list the mistakes")
    options = parser.parse_args()
    with scratch_home():
        pairs, maps = read_pairs(options.data), read_maps(options.data)
        merged, wrongly_merged = cross_validate(pairs, maps)
        for pair, is_one in zip(pairs, merged, strict=True):
            if options.errors and is_one != pair.same:
                verdict = "merged" if is_one else "left apart"
                print(verdict, pair.first.name, pair.second.name, sep=" | ", file=sys.stderr)
        print(json.dumps(figures(pairs, merged)))
        print(
            f"{sum(wrongly_merged)} of {len(wrongly_merged)} neighbours with like names were merged"
        )
        if options.write:
            write(learn(pairs, maps))


if __name__ == "__main__":
    main()
