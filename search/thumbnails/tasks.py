"""Makes thumbnails before a browser asks for them."""

from huey.contrib.djhuey import task

from search.runtime.deadline import Deadline
from search.thumbnails.links import Size
from search.thumbnails.store import make_thumbnail

MAX_JOB_SECONDS = 30
"""Other jobs wait for a worker too. What is left over is made when it is asked for."""


@task(expires=300)  # type: ignore[untyped-decorator]
def prepare_thumbnails(urls: list[str], size: str = Size.CARD.value) -> None:
    deadline = Deadline(MAX_JOB_SECONDS)
    for url in dict.fromkeys(urls):
        if not deadline.passed:
            make_thumbnail(url, Size(size))
