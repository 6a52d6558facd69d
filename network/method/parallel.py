"""Work on large columns, for which Arrow lets go of the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

A = TypeVar("A")
B = TypeVar("B")

CORES = min(4, os.cpu_count() or 1)  # each holds a block of rows in memory


def in_parallel(work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """Results in order. Items are taken only as threads come free."""
    with ThreadPoolExecutor(CORES) as threads:
        waiting: deque[Future[B]] = deque()
        for item in items:
            waiting.append(threads.submit(work, item))
            if len(waiting) > CORES:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def together(*tasks: Callable[[], Any]) -> list[Any]:
    with ThreadPoolExecutor(CORES) as threads:
        return list(threads.map(lambda task: task(), tasks))
