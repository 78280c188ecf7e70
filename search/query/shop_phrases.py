"""Makes English phrases for the map's own names of shops: "kitchen store" for shop=kitchen."""

from collections.abc import Iterator

from gazetteer.locales import languages
from search.query.facts import all_facts
from search.query.kinds import all_kinds, typical_kind


def shop_phrases(language: str) -> Iterator[tuple[str, str]]:
    """Yields a kind's id and a phrase. Only English has any, as the tags are in English."""
    shop_words = languages.phrases("query.after_shop_tags", language)
    for kind in all_kinds().values():
        for rule in kind.own_rules:
            key, _, value = rule.required[0].partition("=")
            is_plain_shop = key == "shop" and len(rule.required) == 1 and value not in ("*", "yes")
            # An organic store is any shop of which that fact holds.
            if is_plain_shop and value not in all_facts() and typical_kind(rule.text) is kind:
                for word in shop_words:
                    yield kind.id, f"{value.replace('_', ' ')} {word}"
