"""Which known places answer a query, and how well, wherever exactly the user stands."""
