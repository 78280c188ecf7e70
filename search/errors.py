"""The search package's refusals."""


class SearchError(Exception):
    """Something that the user or the operator can mend, said in one line."""
