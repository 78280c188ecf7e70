from django.apps import AppConfig


class MapDataConfig(AppConfig):
    name = "search.sources.map_data"
    label = "gazetteer"  # Stored migrations and permissions have this name.
