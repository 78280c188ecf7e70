"""The pages' routes."""

from django.urls import path

from search.ui import explore, reports, site, views

app_name = "ui"
urlpatterns = [
    path("", views.search_page, name="start"),
    path("search", views.search_page, name="search"),
    path("search/live", views.live_search, name="live"),
    path("search/completions", views.completions_list, name="completions"),
    path("search/locations", views.place_completions_list, name="place_completions"),
    path("map/view", explore.map_view, name="map_view"),
    path("map/places", explore.map_places, name="map_places"),
    path("map/card", explore.map_card, name="map_card"),
    path("places/<str:place_id>", views.place_page, name="place"),
    path("places/<slug:place_id>/distance", explore.distance, name="distance"),
    path("places/<slug:place_id>/report", reports.report, name="report"),
    path("language/<str:code>", site.choose_language, name="language"),
    path("manifest.webmanifest", site.manifest, name="manifest"),
    path("favicon.ico", site.favicon),
    path("opensearch.xml", site.opensearch, name="opensearch"),
]
