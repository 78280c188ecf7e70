"""The small-screen methods: adapt a page, find the text at a tap, filter by words."""
