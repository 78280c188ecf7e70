"""Addresses and positions that a page declares in markup and maps."""
