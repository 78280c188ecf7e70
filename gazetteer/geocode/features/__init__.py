"""Lists the houses, streets, towns and postcodes that match a text or lie near a point."""
