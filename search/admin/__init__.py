"""The operator's pages. Importing a module registers its models."""

from search.admin import directory, map_data, people, places

__all__ = ["directory", "map_data", "people", "places"]
