"""Who is searching: what they may see, and what their network likes."""

from dataclasses import dataclass

from search.models import Audience, Listing


@dataclass(frozen=True, slots=True)
class Viewer:
    user_id: int | None = None
    followed: frozenset[int] = frozenset()
    """The viewer may see what these users post for their followers."""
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
        """Returns the index terms of the posts that they may see, so a search fetches no others."""
        terms = []
        for audience in Audience:
            terms.append(_audience_term(audience, self.user_id))
        for owner_id in self.followed:
            terms.append(_audience_term(Audience.FOLLOWERS, owner_id))
        return terms


def audience_term(post: Listing) -> str:
    return _audience_term(post.audience, post.owner_id)


def _audience_term(audience: str, owner_id: int | None) -> str:
    if audience == Audience.PUBLIC:
        return "_public"
    return f"_{audience}_{owner_id}"


ANONYMOUS = Viewer()
