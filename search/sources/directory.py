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
        kinds = _stripped(item.kinds.replace(";", ",").split(","))
        languages = query_languages(item.address.country_code)
        tags = []
        for kind in kinds:
            tags += _map_tags(kind, languages).split()
        yield Listing(
            key=item.id,
            place_id=item.place_id,
            authority=Authority.MAP if item.is_copy else Authority.OPERATOR,
            name=item.name,
            precision=item.precision,
            url=item.url,
            image=item.image,
            phone=item.phone,
            opening_hours=item.opening_hours,
            categories=" ".join(dict.fromkeys(tags)),
            heading=" ".join(kind for kind in kinds if "=" not in kind),
            passages="\n".join(_stripped(item.description.splitlines())),
            updated=item.updated,
        ).at(item.point, item.address)


def _stripped(texts: list[str]) -> list[str]:
    return [text.strip() for text in texts if text.strip()]


def _map_tags(kind: str, languages: tuple[str, ...]) -> str:
    """Returns the map tags for a kind that is given in words, or as a tag like "shop=bakery"."""
    if "=" not in kind:
        return guessed_tags(kind, "", None, languages)
    key, _, value = kind.lower().partition("=")
    return "_".join(key.split()) + "=" + "_".join(value.split())


DIRECTORY = Directory()
