"""What a site's other pages say its name is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import exp

from extractors.names.text import core_name_key
from extractors.results import Candidate

SITE_BONUS = 2.0
"""This is added to the score of a name that all the other pages gave."""
MAX_EXPONENT = 50


def with_site_names(candidates: Sequence[Candidate], site_names: Sequence[str]) -> list[Candidate]:
    """Ranks the names again. A page in doubt may take a name that it lacks, which starts from 0."""
    if not site_names:
        return list(candidates)
    votes = Counter(map(core_name_key, site_names))
    options = {}
    if is_doubtful(candidates):
        for name in reversed(site_names):
            options[core_name_key(name)] = Candidate(name, 0.0)
    for candidate in candidates:
        options[core_name_key(candidate.value)] = candidate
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
    odds_against = exp(min(MAX_EXPONENT, -best))
    for other in candidates[1:]:
        odds_against += exp(min(MAX_EXPONENT, other.score - best))
    return odds_against > 1
