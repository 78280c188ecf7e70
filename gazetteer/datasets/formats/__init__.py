"""Readers of the formats that can be loaded. Each turns a file into records."""
