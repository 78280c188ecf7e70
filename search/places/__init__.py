"""Known places: stored as listings, merged by identity, and found by words and area."""
