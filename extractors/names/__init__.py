"""The name of a page's site or service."""

from extractors.names.combination import Clues, NameEvidence
from extractors.names.model import rank, shipped_model
from extractors.names.titler import titler
from extractors.page import Page
from extractors.results import Candidate

__all__ = ["Clues", "rank_names"]


def rank_names(page: Page, clues: Clues, explain: bool = False) -> list[Candidate]:
    """Returns the possible names, the best first."""
    model = shipped_model()
    evidence = NameEvidence(page, clues)
    evidence.add_slow_sources(lambda: titler(page, model))
    return rank(evidence.describe(), model.combination, explain)
