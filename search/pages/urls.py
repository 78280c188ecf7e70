"""The pages' routes."""

from django.urls import path
from django.views.generic import TemplateView

from search.pages import site

app_name = "pages"
urlpatterns = [
    path("", TemplateView.as_view(template_name="base.html"), name="start"),
    path("search", TemplateView.as_view(template_name="base.html"), name="search"),
    path("places/<str:place_id>", TemplateView.as_view(template_name="base.html"), name="place"),
    path("language/<str:code>", site.choose_language, name="language"),
    path("manifest.webmanifest", site.manifest, name="manifest"),
    path("opensearch.xml", site.opensearch, name="opensearch"),
]
