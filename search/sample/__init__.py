"""The web sites of Mopsiville, a fictional town, served from files in this package."""

import mimetypes
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from search.responses import Response

DOMAIN = ".mopsiville.example"
_SITES = Path(__file__).with_name("sites")


def look_up(url: str) -> Response | None:
    """What the address answers, or None if it is not in the sample town."""
    parts = urlsplit(url)
    if not (parts.hostname or "").endswith(DOMAIN):
        return None
    file = _files().get(f"https://{parts.hostname}{parts.path or '/'}")
    if file is None:
        return Response(url, 404, {})
    content_type = mimetypes.types_map[file.suffix]
    return Response(url, 200, {"content-type": content_type}, file.read_bytes())


def front_pages() -> list[Response]:
    return [page for url in _files() if url.endswith("/") and (page := look_up(url))]


@cache
def _files() -> dict[str, Path]:
    return {
        f"https://{file.parent.name}{DOMAIN}/{file.name.removesuffix('index.html')}": file
        for file in sorted(_SITES.glob("*/*.*"))
    }
