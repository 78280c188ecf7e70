"""Turns HTML into lines of text, and handles the URLs in it."""
