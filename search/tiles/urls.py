from django.urls import re_path

from search.tiles import views

_TILE = r"(?P<z>[0-9]{1,2})/(?P<x>[0-9]{1,7})/(?P<y>[0-9]{1,7})"

app_name = "tiles"
urlpatterns = [
    re_path(r"^tiles\.json$", views.tile_json, name="json"),
    re_path(rf"^{_TILE}\.mvt$", views.vector_tile),
    re_path(rf"^raster/{_TILE}\.png$", views.raster_tile),
]
