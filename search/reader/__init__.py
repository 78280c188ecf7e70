"""The reader: any result page, made readable on a phone."""
