"""What a request is told when the database or the disk fails."""

import errno
import sys

from django.db import Error, IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults

from search.api.errors import API_PATH, error_reply
from search.errors import without_command
from search.runtime.database import FULL, report_fault

RETRY_SECONDS = 10
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_NO_TEMP = "No usable temporary directory"
"""What Python makes of it, if it can write to none."""


class StorageFaultMiddleware(MiddlewareMixin):
    """Answers before Django logs the error, whose text may quote what someone searched for."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _reply_to(request, error)


def server_error(request: HttpRequest) -> HttpResponse:
    """For errors outside the views: the CSRF check, for one, is what writes an upload to disk."""
    return _reply_to(request, sys.exception()) or defaults.server_error(request)


def _reply_to(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if isinstance(error, Error) and not isinstance(error, IntegrityError):
        message = report_fault(error)
    elif isinstance(error, OSError) and (error.errno in _NO_ROOM or _NO_TEMP in str(error)):
        message = FULL
    else:
        return None
    reply: HttpResponse
    if request.path_info.startswith(API_PATH):
        reply = error_reply(503, message)
    else:  # Plain text, because a page would ask the database who is signed in.
        reply = HttpResponse(without_command(message), "text/plain; charset=utf-8", 503)
    reply["Retry-After"] = str(RETRY_SECONDS)
    return reply
