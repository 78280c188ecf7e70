"""The operator's directory as a source."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from search.directory.models import Service
from search.models import Authority, Listing, SourceName
from search.query.kinds import keywords, kind_named
from search.sources.contract import Source

LANGUAGES = ("en", "fi")


class Directory(Source[Service]):
    name = SourceName.DIRECTORY
    credit = _("Local directory")
    licence = _("The operator’s own")
    authority = Authority.OPERATOR

    def read(self, item: Service) -> Iterator[Listing]:
        kinds = [kind for part in item.kinds.replace(";", ",").split(",") if (kind := part.strip())]
        yield Listing(
            key=item.id,
            place_id=item.place_id,
            tied_to=item.place_id,
            name=item.name,
            precision=item.precision,
            url=item.url,
            image=item.image,
            phone=item.phone,
            opening_hours=item.opening_hours,
            categories=" ".join(dict.fromkeys(filter(None, map(_map_tag, kinds)))),
            heading=" ".join(kind for kind in kinds if "=" not in kind),
            passages="\n".join(filter(None, map(str.strip, item.description.splitlines()))),
            updated=item.updated,
        ).at(item.point, item.address)


def _map_tag(kind: str) -> str | None:
    if "=" in kind:
        return "=".join("_".join(part.lower().split()) for part in kind.split("=", 1))
    named = kind_named(keywords(kind), LANGUAGES)
    return named.tags[0] if named and named.tags else None


DIRECTORY = Directory()
