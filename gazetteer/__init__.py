"""Addresses, postcodes, towns and points of interest, and geocoding both ways."""
