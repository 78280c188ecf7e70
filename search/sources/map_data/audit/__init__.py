"""Compares Overture's records with the map and with each other, after each load of either."""
