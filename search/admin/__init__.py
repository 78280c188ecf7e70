"""The operator's pages. Importing a module registers its models."""

from search.admin import crawler, directory, map_data, people, places, reports

__all__ = ["crawler", "directory", "map_data", "people", "places", "reports"]
