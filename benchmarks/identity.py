"""How well listings are merged, cross-validated: python -m benchmarks.identity DATA

With --write, it also learns the shipped weights from all the pairs.
"""

import argparse
import json
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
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
PENALTY = 0.3
CAUTION = 0.5
"""Taken off the log odds: losing a business is worse than showing it twice."""
FEWEST_NAMES = 3
"""A word that fewer names have counts as rare."""

Name = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class LabelledPair:
    first: "Profile"
    second: "Profile"
    same: bool


def read_profiles(path: Path) -> Iterator["Profile"]:
    """As loading the file would store them."""
    from search.places.identity.profile import Profile
    from search.sources.map_data.source import MapData

    with TemporaryDirectory() as folder:
        for form, points in Importer(Path(shutil.copy(path, folder))).files():
            listings = MapData(path.name, form.source, "", "").listings(points)
            for number, listing in enumerate(listings):
                listing.pk = number
                yield Profile.of(listing)


def read_pairs(data: Path) -> list[LabelledPair]:
    """Each pair lies by itself on a grid."""
    first, second = (
        {(round(one.lat, 2), round(one.lon, 2)): one for one in read_profiles(path)}
        for path in sorted(data.glob("places/pairs-*.geojsonl"))
    )
    rows = map(json.loads, (data / "places/pairs.jsonl").read_text("utf-8").splitlines())
    spots = (((round(row["lat"], 2), round(row["lon"], 2)), row["same"]) for row in rows)
    return [LabelledPair(first[spot], second[spot], same) for spot, same in spots]


def other_names(data: Path) -> set[Name]:
    """Unlabelled, for counting words."""
    paths = [*data.glob("osm/*"), *data.glob("places/*.parquet")]
    return {profile.words for path in paths for profile in read_profiles(path)}


def learn(pairs: Sequence[LabelledPair], names: set[Name]) -> "Comparison":
    from search.places.identity import comparison
    from search.places.identity.names import Rarity

    both = ((*pair.first.words, *pair.second.words) for pair in pairs)
    counts = Counter(word for name in (*names, *both) for word in set(name))
    rarity = Rarity({word: count for word, count in counts.items() if count >= FEWEST_NAMES})
    compared = ((comparison.Pair(one.first, one.second, rarity), one.same) for one in pairs)
    rows = [
        (comparison.evidence(pair), same)
        for pair, same in compared
        if pair.a.words and pair.b.words and not comparison.names_rule_out(pair)
    ]
    model = LogisticRegression(C=1 / PENALTY, fit_intercept=False, max_iter=1000)
    model.fit([list(evidence.values()) for evidence, _ in rows], [same for _, same in rows])
    weights = dict(zip(rows[0][0], map(float, model.coef_[0]), strict=True))
    weights["prior"] -= CAUTION
    return comparison.Comparison({name: round(w, 2) for name, w in weights.items()}, rarity)


def is_merged(pair: LabelledPair, comparison: "Comparison") -> bool:
    from search.places.identity.grouping import group

    return len(group([pair.first, pair.second], {}, comparison)) == 1


def cross_validate(pairs: Sequence[LabelledPair], names: set[Name]) -> list[bool]:
    """Whether each pair is merged by weights and word counts that were learnt without it."""
    merged = {}
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    for learnt, tried in folds.split(pairs, [pair.same for pair in pairs]):
        comparison = learn([pairs[number] for number in learnt], names)
        merged |= {number: is_merged(pairs[number], comparison) for number in tried}
    return [merged[number] for number in range(len(pairs))]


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

    having = defaultdict(list)
    for word, count in sorted(comparison.rarity.counts.items(), key=lambda one: (-one[1], one[0])):
        having[count].append(word)
    words = {count: " ".join(some) for count, some in having.items()}
    stored = {"format": FORMAT, "weights": comparison.weights, "words": words}
    WEIGHTS_PATH.write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--errors", action="store_true", help="list the mistakes")
    options = parser.parse_args()
    with scratch_home():
        pairs, names = read_pairs(options.data), other_names(options.data)
        merged = cross_validate(pairs, names)
        for pair, is_one in zip(pairs, merged, strict=True):
            if options.errors and is_one != pair.same:
                verdict = "merged" if is_one else "left apart"
                print(verdict, pair.first.name, pair.second.name, sep=" | ", file=sys.stderr)
        print(json.dumps(figures(pairs, merged)))
        if options.write:
            write(learn(pairs, names))


if __name__ == "__main__":
    main()
