"""Server-sent events."""

from collections.abc import Generator, Iterable, Iterator

from django.http import StreamingHttpResponse
from pydantic_core import to_json

Event = tuple[str, object] | None
"""An event is a name and JSON data. None is a heartbeat, which detects a client that has gone."""


def event_stream(events: Iterable[Event]) -> StreamingHttpResponse:
    """Returns a streaming reply. A generator of events is closed when the client goes away."""
    headers = {"Cache-Control": "private, no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_encoded(events), "text/event-stream", headers=headers)


def _encoded(events: Iterable[Event]) -> Iterator[bytes]:
    try:
        for event in events:
            if event is None:
                yield b":\n\n"
            else:
                yield b"event: %s\ndata: %s\n\n" % (event[0].encode(), to_json(event[1]))
    finally:
        if isinstance(events, Generator):
            events.close()
