"""Takes an upload into memory, within its limit, so that a full disk cannot break it halfway."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from search.people import limits
from search.people.errors import UploadTooLargeError

ROOM_FOR_FIELDS = 50_000

View = Callable[..., HttpResponseBase]


class PhotoUploadHandler(MemoryFileUploadHandler):
    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        _stream, _meta, content_length, *_rest = args
        if content_length > limits.PHOTO_BYTES + ROOM_FOR_FIELDS:
            raise UploadTooLargeError(too_large_message())
        self.activated = True


def too_large_message() -> str:
    return _("A photo can be at most %(count)d MB.") % {"count": limits.PHOTO_BYTES // 10**6}


def takes_photo(view: View) -> View:
    """It must run before anything reads the request's body, as the CSRF check does."""

    @wraps(view)
    def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        request.upload_handlers = [PhotoUploadHandler(request)]
        return view(request, *args, **kwargs)

    return limited
