"""HTML as lines, markup and links."""
