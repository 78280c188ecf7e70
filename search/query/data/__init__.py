"""Reference data that is generated from others' work: see CREDITS.md."""
