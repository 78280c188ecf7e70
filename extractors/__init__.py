"""Extracts typed values from a parsed page. Nothing here uses Django, a network or a database."""
