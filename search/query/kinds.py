"""Kinds of place: our everyday ones from kinds.toml, over the map editor's presets."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from search.query.languages import search_words
from search.query.reference import preset_name, presets
from search.query.rules import Rule, RuleBook, any_value, rule, rules

MOST_LABELS = 2
_ICONS_BY_KEY = {
    "cuisine": "food", "shop": "shop", "craft": "service", "office": "service",
    "healthcare": "health", "tourism": "culture", "historic": "culture", "leisure": "sport",
}  # fmt: skip
_VAGUE_PRESETS = ("public_transport=station", "public_transport=platform", "historic=building")
_MINOR_PRESETS = ("vending_machine", "tourism=information", "emergency=", "=platform", "=clock")


@dataclass(frozen=True, eq=False)
class Kind:
    id: str
    icon: str
    own_rules: tuple[Rule, ...]
    """The most typical first."""
    narrower: tuple[str, ...] = ()
    second_best: tuple[Rule, ...] = ()
    season: str | None = None
    minor: bool = False
    """Street furniture, or often named after something else."""
    broad: bool = False
    """Beside another kind it says little: "restaurant" in "thai restaurant"."""
    landmark: bool = False
    """People say where by it."""

    @cached_property
    def rules(self) -> frozenset[Rule]:
        """A place that meets one is of this kind."""
        return frozenset(self.own_rules).union(*(kind(name).rules for name in self.narrower))

    @cached_property
    def is_cuisine(self) -> bool:
        """It says what a place offers, which mappers often leave to the name to tell."""
        return any(one.text.startswith("cuisine=") for one in self.own_rules[:1])

    @property
    def is_preset(self) -> bool:
        return "=" in self.id

    @property
    def family(self) -> str:
        return "food" if self.icon in ("cafe", "drink") else self.icon

    def label(self, language: str) -> str:
        for spoken in (language, "en"):
            if listed := search_words(spoken, "kinds").get(self.id):
                return listed.partition(",")[0]
            if name := preset_name(self.id, spoken):
                return name if spoken == "de" else name.lower()
        return self.id


def kind(name: str) -> Kind:
    return all_kinds()[name]


@cache
def all_kinds() -> dict[str, Kind]:
    """By id. That of a preset which is none of our kinds is its rule."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    own = {
        name: Kind(
            name,
            icon,
            own_rules=rules(entry.pop("tags", "")),
            narrower=tuple(entry.pop("kinds", "").split()),
            second_best=rules(entry.pop("also", "")),
            **entry,
        )
        for icon, entries in tables.items()
        for name, entry in entries.items()
    }
    typical = {one.own_rules[0]: one for one in own.values() if one.own_rules}
    wider = {each: one for one in own.values() for each in one.own_rules} | typical
    rest = (rule(preset.rule) for preset in presets("en") if rule(preset.rule) not in typical)
    return own | {each.text: _preset_kind(each, wider) for each in rest}


def _preset_kind(own: Rule, wider: dict[Rule, Kind]) -> Kind:
    parent = wider.get(own) or wider.get(rule(own.required[0]))
    icon = parent.icon if parent else _ICONS_BY_KEY.get(own.text.partition("=")[0], "place")
    minor = parent.minor if parent else any(part in own.text for part in _MINOR_PRESETS)
    return Kind(own.text, icon, (own,), (), parent.own_rules if parent else (), minor=minor)


def typical_kind(text: str) -> Kind | None:
    """The kind that a rule is the most typical of."""
    return _by_rule().get(rule(text))


@cache
def _by_rule() -> dict[Rule, Kind]:
    """The one that lists it earliest. A preset only names a cuisine or a shop better than ours."""
    listed = [
        (one.is_preset and not each.text.startswith(("cuisine=", "shop=")), position, each, one)
        for one in all_kinds().values()
        for position, each in enumerate(one.own_rules)
    ]
    listed.sort(key=lambda entry: entry[:2])
    return {each: one for *_, each, one in reversed(listed)}


@cache
def kind_rules() -> RuleBook:
    return RuleBook(
        each for one in all_kinds().values() for each in one.own_rules + one.second_best
    )


@lru_cache(maxsize=5000)
def rules_met(categories: str) -> frozenset[Rule]:
    return frozenset(kind_rules().met_by(categories.split()))


@lru_cache(maxsize=5000)
def kinds_tagged(categories: str) -> tuple[Kind, ...]:
    """What to call a place: for each of its tags in turn, the narrowest kind that rests on it."""
    met = [(each, one) for each in rules_met(categories) if (one := _by_rule().get(each))]
    # A shop that has clothes for children among others is a clothes shop.
    keys = [tag.partition("=")[0] for tag in categories.split()]
    met = [
        pair
        for pair in met
        if all(keys.count(tag.partition("=")[0]) < 2 for tag in pair[0].required[1:])
    ]
    met.sort(key=lambda pair: (_looseness(*pair), pair[0].text))
    found = (
        next((one for each, one in met if each.required[0] in (tag, any_value(tag))), None)
        for tag in categories.split()
    )
    kinds = sorted(dict.fromkeys(filter(None, found)), key=lambda one: one.id in _VAGUE_PRESETS)
    return tuple(
        one
        for one in kinds
        if not any(
            one.is_preset and one.rules <= other.rules and other is not one for other in kinds
        )
    )


@lru_cache(maxsize=5000)
def unlisted_kinds(categories: str) -> tuple[str, ...]:
    """In the map's own words, what no list has: "yarn" for shop=yarn."""
    tags = categories.split()
    listed = {tag for each in rules_met(categories) if each in _by_rule() for tag in each.required}
    main = [tag for tag in tags[:1] if not tag.startswith("building=")]
    telling = [*main, *(tag for tag in tags[1:] if tag.startswith("cuisine="))]
    values = (tag.partition("=")[2] for tag in telling if tag not in listed)
    return tuple(value.replace("_", " ") for value in values if value != "yes")


def _looseness(met: Rule, one: Kind) -> tuple[bool, bool, bool, int]:
    is_any_shop, is_detail = one.broad and "*" in met.text, one.is_preset and len(met.required) > 1
    return is_any_shop, is_detail, met is not one.own_rules[0], -len(met.required)


@lru_cache(maxsize=5000)
def kinds_label(categories: str, language: str) -> str:
    """ "Fast food, pizza"."""
    listed = [one.label(language) for one in kinds_tagged(categories)]
    # "Thai restaurant" says "restaurant" too.
    listed = [
        one
        for one in listed
        if not any(one != other and one.lower() in other.lower() for other in listed)
    ]
    labels = dict.fromkeys([*listed, *unlisted_kinds(categories)])
    text = ", ".join(list(labels)[:MOST_LABELS])
    return text[:1].upper() + text[1:]
