"""Who is searching: what they may see, and what their network likes."""

from dataclasses import dataclass

from search.models import Audience, Listing


@dataclass(frozen=True, slots=True)
class Viewer:
    user_id: int | None = None
    followed: frozenset[int] = frozenset()
    """The users whose posts for followers this one may see."""
    saved: frozenset[str] = frozenset()
    saved_by_followed: frozenset[str] = frozenset()
    interests: tuple[str, ...] = ()

    def may_see(self, listing: Listing) -> bool:
        return (
            listing.audience == Audience.PUBLIC
            or listing.owner_id == self.user_id
            or (listing.audience == Audience.FOLLOWERS and listing.owner_id in self.followed)
        )


ANONYMOUS = Viewer()
