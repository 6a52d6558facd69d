"""What benchmarks of the command line share."""

import os
import subprocess
import sys
import time
from pathlib import Path

from tests.installation import COMMAND


def run(folder: Path, *words: object, program: list[str] = COMMAND) -> tuple[float, int]:
    """Seconds and peak megabytes, on the data directory in a folder."""
    environment = os.environ | {"ISSUECRAWLER_DATA_DIR": str(folder / "data")}
    started = time.monotonic()
    process = subprocess.Popen(
        [*program, *map(str, words)], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{words} failed")
    return time.monotonic() - started, usage.ru_maxrss // 1024
