"""What benchmarks of the site share: a real server, and a clock."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.installation import Installation, Visitor
from tests.loopback import Web


@contextmanager
def server(folder: Path | None = None) -> Iterator[Visitor]:
    """The administrator of an installation: a new one, or that in a folder."""
    with tempfile.TemporaryDirectory() as name:
        installation = Installation(folder or Path(name), Web(Path(name)))
        try:
            installation.serve()
            yield installation.administrator()
        finally:
            installation.close()


def timed(what: str, work: Callable[[int], object], *, times: int = 9, goal: int = 0) -> bool:
    """Print the median of some runs, each of which is given its number. False if it is too slow."""
    runs = []
    for number in range(times):
        started = time.perf_counter()
        work(number)
        runs.append(1000 * (time.perf_counter() - started))
    median = statistics.median(runs)
    print(f"{what:<58}{median:>7,.0f} ms  (first {runs[0]:,.0f}{f', goal {goal:,}' * bool(goal)})")
    return not goal or median <= goal
