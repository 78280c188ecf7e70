"""The services on a page: an address each, with the name and details that belong to it."""
