"""Reads a photo upload into memory, up to the size limit, so that a full disk cannot break it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from search.people import limits
from search.people.errors import UploadTooLargeError

MAX_OTHER_FIELDS_BYTES = 50_000

View = Callable[..., HttpResponseBase]


class PhotoUploadHandler(MemoryFileUploadHandler):
    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        _stream, _meta, content_length, *_rest = args
        if content_length > limits.MAX_PHOTO_BYTES + MAX_OTHER_FIELDS_BYTES:
            raise UploadTooLargeError(too_large_message())
        self.activated = True


def too_large_message() -> str:
    return _("A photo can be at most %(count)d MB.") % {"count": limits.MAX_PHOTO_BYTES // 10**6}


def takes_photo(view: View) -> View:
    """Limit the size of a view's upload.

    This must run before anything reads the request's body, which the CSRF check does.
    """

    @wraps(view)
    def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        request.upload_handlers = [PhotoUploadHandler(request)]
        return view(request, *args, **kwargs)

    return limited
