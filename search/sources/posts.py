"""Users' posts as a source."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from search.models import Authority, Listing, SourceName
from search.people.models import Post
from search.sources.contract import Source


class PostSource(Source[Post]):
    name = SourceName.POST
    credit = _("Photo by %(name)s")
    licence = _("Its author’s own")
    authority = Authority.OWNER

    def read(self, item: Post) -> Iterator[Listing]:
        yield Listing(
            key=item.id,
            owner=item.owner,
            audience=item.audience,
            name=item.title,
            passages=item.description,
            precision=item.precision,
            updated=item.local_time.date(),
            page=item.get_absolute_url(),
            url=item.get_absolute_url(),
            image=item.thumbnail_url if item.has_photo else "",
        ).at(item.point, item.address)

    def credit_for(self, listing: Listing) -> str:
        template = self.credit if listing.image else _("Note by %(name)s")
        return str(template) % {"name": listing.owner}


POSTS = PostSource()
