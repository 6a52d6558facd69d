"""Every line that is logged for a job carries that job's id."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_job: ContextVar[int | None] = ContextVar("job", default=None)


@contextmanager
def about(job_id: int) -> Iterator[None]:
    token = _job.set(job_id)
    try:
        yield
    finally:
        _job.reset(token)


class JobId(logging.Filter):
    of_process: int | None = None  # where a process runs one job, on many threads

    def filter(self, record: logging.LogRecord) -> bool:
        job_id = _job.get() or self.of_process
        record.job = f" [job {job_id}]" if job_id else ""
        return True
