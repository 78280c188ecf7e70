"""Kinds of place: the everyday ones of kinds.toml, and the map editor's presets for the rest."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from gazetteer.locales import languages
from search.query.languages import search_words
from search.query.reference import preset_name, presets
from search.query.rules import Rule, RuleBook, any_value, key_of, rule, rules

MAX_LABELS = 2
_KINDS_FILE = Path(__file__).with_name("kinds.toml")
_DEFAULTS = tomllib.loads(_KINDS_FILE.with_name("kind_defaults.toml").read_text(encoding="utf-8"))
_FAMILIES: dict[str, str] = _DEFAULTS["families"]
_PRESETS = _DEFAULTS["presets"]


@dataclass(frozen=True, eq=False)
class Kind:
    """The head of kinds.toml explains the fields."""

    id: str
    icon: str
    own_rules: tuple[Rule, ...]
    """The most typical rule comes first."""
    narrower: tuple[str, ...] = ()
    second_best: tuple[Rule, ...] = ()
    season: str | None = None
    minor: bool = False
    broad: bool = False
    landmark: bool = False

    @cached_property
    def rules(self) -> frozenset[Rule]:
        """A place that meets one of these rules is of this kind."""
        found = set(self.own_rules)
        for name in self.narrower:
            found |= kind(name).rules
        return frozenset(found)

    @cached_property
    def is_cuisine(self) -> bool:
        """A cuisine says what a place offers, which mappers often leave to its name."""
        return bool(self.own_rules) and key_of(self.own_rules[0].text) == "cuisine"

    @property
    def is_preset(self) -> bool:
        return "=" in self.id

    @property
    def family(self) -> str:
        return _FAMILIES.get(self.icon, self.icon)

    def label(self, language: str) -> str:
        """Returns its name in the language, or else in English."""
        for code in (language, "en"):
            names = search_words(code, "kinds").get(self.id)
            if names:
                return names.partition(",")[0]
            name = preset_name(self.own_rules[0].text if self.own_rules else self.id, code)
            if name:
                return name if languages.values("text.capitalised_nouns", code) else name.lower()
        return self.id


def kind(name: str) -> Kind:
    return all_kinds()[name]


@cache
def all_kinds() -> dict[str, Kind]:
    """Returns every kind by its id. The id of a preset is the text of its rule."""
    kinds = _listed_kinds()
    listed_by_rule: dict[Rule, Kind] = {}
    typical: dict[Rule, Kind] = {}
    for listed in kinds.values():
        listed_by_rule.update(dict.fromkeys(listed.own_rules, listed))
        if listed.own_rules:
            typical[listed.own_rules[0]] = listed
    listed_by_rule.update(typical)
    for preset in presets("en"):
        if rule(preset.rule) not in typical:
            kinds[preset.rule] = _preset_kind(rule(preset.rule), listed_by_rule)
    return kinds


def _listed_kinds() -> dict[str, Kind]:
    kinds = {}
    for icon, entries in tomllib.loads(_KINDS_FILE.read_text(encoding="utf-8")).items():
        for name, entry in entries.items():
            kinds[name] = Kind(
                name,
                icon,
                own_rules=rules(entry.pop("tags", "")),
                narrower=tuple(entry.pop("kinds", "").split()),
                second_best=rules(entry.pop("also", "")),
                **entry,
            )
    return kinds


def _preset_kind(own: Rule, listed_by_rule: dict[Rule, Kind]) -> Kind:
    parent = listed_by_rule.get(own) or listed_by_rule.get(rule(own.required[0]))
    if parent:
        return Kind(own.text, parent.icon, (own,), second_best=parent.own_rules, minor=parent.minor)
    icon = _PRESETS["icons"].get(key_of(own.text), "place")
    is_minor = any(part in own.text for part in _PRESETS["minor"])
    return Kind(own.text, icon, (own,), minor=is_minor)


def typical_kind(text: str) -> Kind | None:
    """Returns the kind that a rule is the most typical of."""
    return _kinds_by_rule().get(rule(text))


@cache
def _kinds_by_rule() -> dict[Rule, Kind]:
    """Gives each rule to the kind that lists it earliest. Most presets yield to a listed kind."""
    kinds: dict[Rule, Kind] = {}
    ranks: dict[Rule, tuple[bool, int]] = {}
    for candidate in all_kinds().values():
        for position, own in enumerate(candidate.own_rules):
            is_specific = own.text.startswith(tuple(_PRESETS["specific"]))
            rank = (candidate.is_preset and not is_specific, position)
            if own not in ranks or rank < ranks[own]:
                kinds[own], ranks[own] = candidate, rank
    return kinds


@cache
def kind_rules() -> RuleBook:
    found: list[Rule] = []
    for known in all_kinds().values():
        found += known.own_rules + known.second_best
    return RuleBook(found)


@lru_cache(maxsize=5000)
def rules_met(categories: str) -> frozenset[Rule]:
    return frozenset(kind_rules().met_by(categories.split()))


@lru_cache(maxsize=5000)
def kinds_tagged(categories: str) -> tuple[Kind, ...]:
    """Returns what to call a place: for each of its tags in turn, the narrowest kind."""
    naming_rules = _naming_rules(categories)
    found: list[Kind] = []
    for tag in categories.split():
        for met in naming_rules:
            if met.required[0] in (tag, any_value(tag)):
                found.append(_kinds_by_rule()[met])
                break
    kinds = sorted(dict.fromkeys(found), key=lambda one: one.id in _PRESETS["vague"])
    return tuple(one for one in kinds if not _is_redundant(one, kinds))


def _naming_rules(categories: str) -> list[Rule]:
    """Returns the rules that a place meets and may be named by, the narrowest first."""
    keys = list(map(key_of, categories.split()))
    found = []
    for met in rules_met(categories):
        # A shop that has clothes for children among others is a clothes shop.
        is_one_of_many = False
        for tag in met.required[1:]:
            is_one_of_many |= keys.count(key_of(tag)) > 1
        if met in _kinds_by_rule() and not is_one_of_many:
            found.append(met)
    return sorted(found, key=_breadth)


@cache
def _breadth(met: Rule) -> tuple[bool, bool, bool, int, str]:
    named = _kinds_by_rule()[met]
    is_any_shop = named.broad and "*" in met.text
    is_detail = named.is_preset and len(met.required) > 1
    is_untypical = met is not named.own_rules[0]
    return is_any_shop, is_detail, is_untypical, -len(met.required), met.text


def _is_redundant(one: Kind, kinds: list[Kind]) -> bool:
    """Whether it is a preset that another of the kinds covers."""
    return one.is_preset and any(other is not one and one.rules <= other.rules for other in kinds)


@lru_cache(maxsize=5000)
def unlisted_kinds(categories: str) -> tuple[str, ...]:
    """Returns the map's own words for the tags that no kind has: "yarn" for shop=yarn."""
    listed: set[str] = set()
    for met in rules_met(categories):
        if met in _kinds_by_rule():
            listed.update(met.required)
    found = []
    for position, tag in enumerate(categories.split()):
        key, _, value = tag.partition("=")
        is_main = position == 0 and key != "building"
        if (is_main or key == "cuisine") and tag not in listed and value != "yes":
            found.append(value.replace("_", " "))
    return tuple(found)


@lru_cache(maxsize=5000)
def kinds_label(categories: str, language: str) -> str:
    """Returns a label such as "Fast food, pizza"."""
    names = [one.label(language) for one in kinds_tagged(categories)]
    labels = []
    for name in names:
        # "Thai restaurant" says "restaurant" too.
        if not any(name != other and name.lower() in other.lower() for other in names):
            labels.append(name)
    labels += unlisted_kinds(categories)
    text = ", ".join(list(dict.fromkeys(labels))[:MAX_LABELS])
    return text[:1].upper() + text[1:]
