"""From text to a position, and back."""
