"""Reads the sites of known places ahead of time. docs/crawler.md describes it."""
