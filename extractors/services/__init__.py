"""Finds the services on a page: each is an address, with the name and details that go with it."""
