"""Reads a page's dishes, priced services and events."""
