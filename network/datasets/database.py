"""DuckDB, for the few steps that group more rows than memory should hold.

No text from users or files is ever part of a query: these read only numbers and bound values.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from network.method.parallel import CORES


@contextmanager
def connection(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    with tempfile.TemporaryDirectory(dir=folder.parent, suffix=".spill") as spill:
        options = {"memory_limit": "500MB", "threads": str(CORES), "temp_directory": spill}
        with duckdb.connect(config={**options, "autoinstall_known_extensions": False}) as database:
            database.execute("SET enable_progress_bar = false")
            yield database
