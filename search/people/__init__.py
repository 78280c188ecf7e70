"""Accounts, following, saved places, and posts: geo-tagged photos with descriptions."""
