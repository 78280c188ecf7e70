"""The words that name extraction knows, in lower case and without accents."""

LEGAL_FORMS = frozenset(
    "the inc llc llp pllc ltd limited co corp pc pa plc pty oy oyj ky ry ab gmbh ev ug kg".split()
)
