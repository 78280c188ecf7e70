"""The errors with which a user's request can be refused."""

from http import HTTPStatus

from search.errors import SearchError


class RefusalError(SearchError):
    """An error that the pages and the API both report with its message and HTTP status."""

    status: HTTPStatus


class BadTokenError(RefusalError):
    status = HTTPStatus.UNAUTHORIZED


class WrongAccountError(RefusalError):
    status = HTTPStatus.FORBIDDEN


class QuotaError(RefusalError):
    status = HTTPStatus.CONFLICT


class UploadTooLargeError(RefusalError):
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


class StorageError(RefusalError):
    status = HTTPStatus.INSUFFICIENT_STORAGE
