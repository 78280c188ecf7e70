"""Scores matches by content, location, time and network, and puts them in order."""
