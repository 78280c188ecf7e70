"""The pages that the operator added with `mopsi archive add`."""

from search.archive import ArchiveError, exists
from search.archive.searching import search
from search.providers import web_api
from search.providers.base import Fault, Hit, Provider, ProviderError, Question
from search.runtime.deadline import Deadline


class ArchiveProvider(Provider):
    name = "archive"
    local = True

    @property
    def is_empty(self) -> bool:
        return not exists()

    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        if deadline.passed:
            raise web_api.late()
        try:
            matches = search(question.words, question.town, question.country_code, deadline)
        except ArchiveError as error:
            if deadline.passed:
                raise web_api.late() from None
            raise ProviderError(Fault.NO_ANSWER, str(error)) from None
        return [Hit(*match) for match in matches]
