"""What differs by country and by language."""
