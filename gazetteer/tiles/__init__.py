"""Makes vector tiles from the loaded OpenStreetMap files. docs/map.md describes how."""
