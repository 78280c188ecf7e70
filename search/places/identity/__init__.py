"""Which listings tell of one real place. It uses no database. See docs/identity.md."""

from search.places.identity.keys import address_code, digest
from search.places.identity.profile import UNCERTAINTY_M

__all__ = ["UNCERTAINTY_M", "address_code", "digest"]
