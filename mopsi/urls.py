"""All routes but /healthz and /metrics, which MonitoringMiddleware answers."""

from django.contrib import admin
from django.urls import include, path

admin.autodiscover()
admin.site.site_header = admin.site.site_title = "Mopsi"
handler500 = "mopsi.operations.faults.server_error"

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", include("search.api.urls")),
    path("photon/", include("search.photon.urls")),
    path("thumbnails/", include("search.thumbnails.urls")),
    path("tiles/", include("search.tiles.urls")),
    path("", include("search.reader.urls")),
    path("", include("search.ui.accounts.urls")),
    path("", include("search.ui.setup.urls")),
    path("", include("search.ui.urls")),
]
