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

    @property
    def audience_terms(self) -> list[str]:
        """Each post that they may see has one, so that no others take up a search's room."""
        own = [_audience_term(audience, self.user_id) for audience in Audience]
        return [*own, *(_audience_term(Audience.FOLLOWERS, owner) for owner in self.followed)]


def audience_term(post: Listing) -> str:
    return _audience_term(post.audience, post.owner_id)


def _audience_term(audience: str, owner_id: int | None) -> str:
    return "_public" if audience == Audience.PUBLIC else f"_{audience}_{owner_id}"


ANONYMOUS = Viewer()
