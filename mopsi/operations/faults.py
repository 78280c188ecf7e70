"""Answers with 503 when the database or the disk fails."""

import errno
import sys

from django.db import Error, IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults

from search.api.errors import API_PATHS, error_reply
from search.errors import without_command
from search.runtime.database import FULL, report_fault

RETRY_SECONDS = 10
_DISK_FULL_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_NO_TEMP_FOLDER = "No usable temporary directory"
"""Python gives this message when it can write to no temporary folder."""


class StorageFaultMiddleware(MiddlewareMixin):
    """Answers before Django logs the error, whose text may quote what someone searched for."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _fault_reply(request, error)


def server_error(request: HttpRequest) -> HttpResponse:
    """Handles errors outside the views, such as when the CSRF check writes an upload to disk."""
    return _fault_reply(request, sys.exception()) or defaults.server_error(request)


def _is_disk_full(error: OSError) -> bool:
    return error.errno in _DISK_FULL_ERRORS or _NO_TEMP_FOLDER in str(error)


def _fault_reply(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if isinstance(error, Error) and not isinstance(error, IntegrityError):
        message = report_fault(error)
    elif isinstance(error, OSError) and _is_disk_full(error):
        message = FULL
    else:
        return None
    reply: HttpResponse
    if request.path_info.startswith(API_PATHS):
        reply = error_reply(503, message)
    else:  # Plain text, because a page would ask the database who is signed in.
        reply = HttpResponse(without_command(message), "text/plain; charset=utf-8", 503)
    reply["Retry-After"] = str(RETRY_SECONDS)
    return reply
