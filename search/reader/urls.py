"""Routes requests to the reader."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import path

from search.reader.links import READER_PATH


def read(request: HttpRequest) -> HttpResponseBase:
    from search.reader import views  # With numpy and the extractors, too slow for every start-up.

    return views.read(request)


urlpatterns = [path(READER_PATH.lstrip("/"), read, name="read")]
