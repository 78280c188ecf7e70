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
        hits = []
        for response in sample.front_pages():
            page = Page.parse(response.body, response.url)
            description = page.meta["description"]
            terms = index_terms(f"{page.title} {description} {page.text}", ("en",))
            if wanted.intersection(terms.split()):
                hits.append(Hit(page.url, page.title, description))
        return hits
