"""The name of a page's site or service."""
