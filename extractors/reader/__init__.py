"""Makes pages readable on a phone: adapts them, selects a tapped text, and filters by words."""
