"""Chooses the facts that would narrow a list of results."""

from collections import Counter

from search.answer import Answer
from search.query.facts import YES, all_facts

MAX_FACTS = 6


def narrowing_facts(answer: Answer) -> list[str]:
    """Returns the commonest facts among the results, except those that all of them have."""
    if answer.reading.is_emergency or answer.reading.is_name:
        return []
    asked = _asked_facts(answer)
    places = [result.place for result in answer.results]
    # A pub that has a toilet is no reason to offer real ale.
    typical = [place for place in places if place.icon == places[0].icon]
    counts: Counter[str] = Counter()
    for name in all_facts():
        for place in typical:
            if name not in asked and place.facts.get(name) == YES:
                counts[name] += 1
    facts = []
    for name, count in counts.most_common():
        if count < len(places):
            facts.append(name)
    return facts[:MAX_FACTS]


def _asked_facts(answer: Answer) -> set[str]:
    """Returns the facts in the words and the parameters, and those that they imply."""
    asked = set(answer.request.facts)
    for concept in answer.reading.concepts:
        if concept.fact:
            asked.add(concept.fact.id)
    for name in list(asked):
        asked.update(all_facts()[name].implies)
    return asked
