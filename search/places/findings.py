"""Names what can be found wrong with a record."""

from enum import StrEnum

JUDGED_SOURCE = "overture"
"""Its records are gathered by machines from many suppliers, and nobody has checked them."""


class Finding(StrEnum):
    """A comparison with the map and the neighbours gives these. They are stored by value."""

    MOVED = "moved"
    """Its pin has been moved to its house."""
    PILED = "piled"
    """It shares its pin with records of many other addresses."""
    MISPLACED = "misplaced"
    """Its address or its kind rules out its pin, and the right spot is not known."""
    STRAY = "stray"
    """None of its many neighbours is on its street, or it is a landmark with none among them."""
    CROWDED = "crowded"
    """Very many places give its address, as they do of a mail drop."""
    OLD = "old"
    """It is years older than the records around it."""
    REPLACED = "replaced"
    """The map has a much newer business at its address."""


class Doubt(StrEnum):
    """These are the reasons that users are given for a doubtful place."""

    POSITION = "position"
    REPLACED = "replaced"
    SITE = "site"
    RECORD = "record"
