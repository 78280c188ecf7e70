"""Loaded data: its formats, its downloads, and the catalogue that publishes it."""
