"""The operator's directory as a source."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from search.directory.models import Service
from search.models import Authority, Listing, SourceName
from search.query.languages import query_languages
from search.query.recognition import guessed_tags
from search.sources.contract import Source


class Directory(Source[Service]):
    name = SourceName.DIRECTORY
    credit = _("Local directory")
    licence = _("The operator’s own")
    authority = Authority.OPERATOR

    def read(self, item: Service) -> Iterator[Listing]:
        kinds = [kind for part in item.kinds.replace(";", ",").split(",") if (kind := part.strip())]
        languages = query_languages(item.address.country_code)
        tags = (_map_tags(kind, languages) for kind in kinds)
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
            categories=" ".join(dict.fromkeys(" ".join(filter(None, tags)).split())),
            heading=" ".join(kind for kind in kinds if "=" not in kind),
            passages="\n".join(filter(None, map(str.strip, item.description.splitlines()))),
            updated=item.updated,
        ).at(item.point, item.address)


def _map_tags(kind: str, languages: tuple[str, ...]) -> str | None:
    if "=" in kind:
        return "=".join("_".join(part.lower().split()) for part in kind.split("=", 1))
    return guessed_tags(kind, "", None, languages) or None


DIRECTORY = Directory()
