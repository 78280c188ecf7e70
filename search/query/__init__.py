"""Words: how they are indexed, what a query means, and what a slip may have meant."""
