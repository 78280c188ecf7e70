"""What places offer: which of their items hold now, and which answer a search."""
