"""Finds the known places that answer a query, and scores how well they do."""
