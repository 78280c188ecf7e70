"""Page workers: the processes in which strangers' pages, PDFs and pictures are opened.

They can be stopped, as a thread cannot. They guard against slow and greedy files, and are no
sandbox: a worker has the rights of its server.
"""

from search.runtime.workers.limits import Limits, OverLimitError, WorkerLostError
from search.runtime.workers.pool import Condition, Pool, page_workers

__all__ = ["Condition", "Limits", "OverLimitError", "Pool", "WorkerLostError", "page_workers"]
