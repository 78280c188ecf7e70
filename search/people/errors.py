"""What an account may be refused."""

from http import HTTPStatus

from search.errors import SearchError


class RefusalError(SearchError):
    """Said alike by the pages and the API, with this status."""

    status: HTTPStatus


class BadTokenError(RefusalError):
    status = HTTPStatus.UNAUTHORIZED


class QuotaError(RefusalError):
    status = HTTPStatus.CONFLICT


class UploadTooLargeError(RefusalError):
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


class StorageError(RefusalError):
    status = HTTPStatus.INSUFFICIENT_STORAGE
