"""The gazetteer's refusals."""


class GazetteerError(Exception):
    """Something that the operator can mend, said in one line."""
