"""Serves what belongs to the whole site: the choice of language, the icon and the manifests."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

LANGUAGE_COOKIE_SECONDS = 365 * 24 * 3600
APP_ICON_SIZES = (192, 512)
PAGE_COLOUR = "#f8f5f0"


@require_safe
def choose_language(request: HttpRequest, code: str) -> HttpResponse:
    """Sets the language from a link. Django's view needs a form, and so a cookie for everyone."""
    if code not in dict(settings.LANGUAGES):
        raise Http404
    back = request.GET.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)):
        back = reverse("ui:start")
    response = HttpResponseRedirect(back)
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME, code, LANGUAGE_COOKIE_SECONDS, samesite="Lax"
    )
    return response


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = []
    for size in APP_ICON_SIZES:
        url = static(f"search/app-{size}.png")
        icons.append(
            {"src": url, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        )
    content = {
        "name": "Mopsi",
        "description": _("Finds the services near you on the open web."),
        "lang": get_language(),
        "start_url": reverse("ui:start"),
        "display": "minimal-ui",
        "background_color": PAGE_COLOUR,
        "theme_color": PAGE_COLOUR,
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    """Redirects to the icon, for pages that name none, such as the admin's."""
    return HttpResponseRedirect(static("search/app-192.png"))


@require_safe
def opensearch(request: HttpRequest) -> HttpResponse:
    context = {"site": request.build_absolute_uri("/").rstrip("/")}
    content_type = "application/opensearchdescription+xml"
    return render(request, "ui/opensearch.xml", context, content_type=content_type)
