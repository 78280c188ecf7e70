"""Reads server-sent events."""

import json


def events(lines):
    """Each event's name and data, from lines of bytes, as they come."""
    name = None
    for line in lines:
        field, _, value = line.decode().partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)
