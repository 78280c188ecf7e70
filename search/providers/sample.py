"""The search engine of the sample town."""

from extractors.page import Page
from search import sample
from search.providers.base import Hit, Provider, Question
from search.query.parser import parse_query
from search.query.terms import index_terms
from search.runtime.deadline import Deadline


class SampleProvider(Provider):
    name = "sample"
    local = True

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        wanted = parse_query(question.words, ("en", "fi")).text_terms
        pages = [Page.parse(response.body, response.url) for response in sample.front_pages()]
        return [
            Hit(page.url, page.title, page.meta["description"])
            for page in pages
            if wanted.intersection(
                index_terms(f"{page.title} {page.meta['description']} {page.text}", ("en",)).split()
            )
        ]
