"""What a site's other pages say its name is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import exp

from extractors.names.text import core_name_key
from extractors.results import Candidate

SITE_BONUS = 2.0
"""Added to a name that all the other pages gave."""


def with_site_names(candidates: Sequence[Candidate], site_names: Sequence[str]) -> list[Candidate]:
    """Ranked again. A page in doubt may take a name that it lacks, which starts from 0."""
    if not site_names:
        return list(candidates)
    votes = Counter(map(core_name_key, site_names))
    borrowed = reversed(site_names) if is_doubtful(candidates) else ()
    options = {core_name_key(name): Candidate(name, 0.0) for name in borrowed}
    options |= {core_name_key(candidate.value): candidate for candidate in candidates}
    for key in votes.keys() & options.keys():
        bonus, old = SITE_BONUS * votes[key] / votes.total(), options[key]
        reasons = (f"on the site's other pages {bonus:+.2f}", *old.reasons)
        options[key] = replace(old, score=old.score + bonus, reasons=reasons)
    return sorted(options.values(), key=lambda candidate: -candidate.score)


def is_doubtful(candidates: Sequence[Candidate]) -> bool:
    """Whether the best is likelier wrong than right, beside the others and "none of these"."""
    if not candidates:
        return True
    best = candidates[0].score
    return sum(exp(min(50, score - best)) for score in (0, *(c.score for c in candidates[1:]))) > 1
