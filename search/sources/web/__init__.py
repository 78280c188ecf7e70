"""The web side of a search: ask the providers, read their pages, remember the places."""
