"""Finds where words mean, among the gazetteer's locations and the known places."""
