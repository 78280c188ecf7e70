"""Page workers: the processes in which untrusted pages, PDFs and pictures are opened.

Unlike threads, they can be killed. They guard against slow and oversized files, but are no
sandbox: a worker has the rights of its server.
"""

from search.runtime.workers.limits import Limits, OverLimitError, WorkerLostError
from search.runtime.workers.pool import Condition, Pool, page_workers

__all__ = ["Condition", "Limits", "OverLimitError", "Pool", "WorkerLostError", "page_workers"]
