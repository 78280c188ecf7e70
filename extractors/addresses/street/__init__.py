"""The street and house number of an address."""
