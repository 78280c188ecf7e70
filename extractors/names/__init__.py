"""The name of a page's site or service."""

from extractors.names.combination import Clues, Evidence
from extractors.names.model import Model, rank, shipped_model
from extractors.names.titler import titler
from extractors.page import Page
from extractors.results import Candidate

__all__ = ["Clues", "gather_evidence", "rank_names"]


def gather_evidence(page: Page, clues: Clues, model: Model) -> Evidence:
    evidence = Evidence(page, clues)
    evidence.add_methods([] if evidence.is_conclusive() else titler(page, model))
    return evidence


def rank_names(page: Page, clues: Clues, explain: bool = False) -> list[Candidate]:
    """The possible names, best first."""
    model = shipped_model()
    return rank(gather_evidence(page, clues, model).describe(), model.combination, explain)
