"""Serves thumbnails, making those that no background job has made yet."""

from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from search.thumbnails.links import Size, is_signed
from search.thumbnails.store import BusyError, first_thumbnail
from search.thumbnails.tasks import prepare_thumbnails

BROWSER_CACHE_SECONDS = 7 * 24 * 3600
# The icon shows through this transparent pixel, whereas an error would show a broken picture.
NO_PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'


@require_safe
def thumbnail(request: HttpRequest, size: str, signature: str) -> HttpResponse:
    sources = request.GET.getlist("url")
    if not is_signed(size, sources, signature):
        message = "Mopsi shows only the pictures that it chose."
        return HttpResponseForbidden(message, content_type="text/plain")
    try:
        picture = first_thumbnail(sources, Size(size))
    except BusyError:
        prepare_thumbnails(sources, size)
        picture = None
    if picture is None:
        response = HttpResponse(NO_PICTURE, content_type="image/svg+xml")
        patch_cache_control(response, no_store=True)
    else:
        response = HttpResponse(picture, content_type="image/webp")
        patch_cache_control(response, private=True, max_age=BROWSER_CACHE_SECONDS)
    return response
