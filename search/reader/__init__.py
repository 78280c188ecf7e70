"""Serves the reader, which makes any result's page readable on a phone."""
