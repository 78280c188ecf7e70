"""The search engine of the sample town."""

from extractors.page import Page
from extractors.terms import terms
from search import sample
from search.deadline import Deadline
from search.providers.base import Hit, Provider, Question


class SampleProvider(Provider):
    name = "sample"
    local = True

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        wanted = set(terms(question.words))
        pages = [Page.parse(response.body, response.url) for response in sample.front_pages()]
        return [
            Hit(page.url, page.title, page.meta["description"])
            for page in pages
            if wanted.intersection(terms(f"{page.title} {page.meta['description']} {page.text}"))
        ]
