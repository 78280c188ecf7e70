"""Serves the map's ground: vector tiles of what is loaded, and raster tiles for the rest."""
