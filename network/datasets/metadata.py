"""A second table, such as one of collections or harvests, that is joined to a dataset by a key."""

import uuid
from pathlib import Path

import pyarrow as pa

from network.formats import link_columns
from network.formats.table_files import open_table
from network.formats.tables import Row
from network.method.errors import InputError
from network.method.wording import listed

from . import parts
from .parts import Json, Source

MAX_BYTES = 50_000_000


def join(source: Source, path: Path, name: str, key: str = "") -> Json:
    """`key` is a title, or `OURS=THEIRS`. By default it is the one title that both tables have."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 10**6} MB.")
    table, ours = (
        open_table(path, name),
        {link_columns.plain(title): title for title in source.contents["columns"]},
    )
    own, _, theirs = map(link_columns.plain, key.partition("="))
    wanted = {theirs or own} if key else set(ours)
    header = next(
        (row for row in table.sample[:20] if wanted & set(map(link_columns.plain, row.cells))),
        Row(0, []),
    )
    shared = [cell for cell in header.cells if link_columns.plain(cell) in wanted]
    if len(shared) != 1 or (key and own not in ours):
        raise InputError(
            f"Name one key by which to join {name}: a column that it shares with the dataset, or "
            f"OURS=THEIRS. The dataset has {listed(list(ours.values()), most=25)}."
        )
    blocks = [read() for _, read in table.blocks(header.line, len(header.cells))]
    rows: dict[str, tuple[str, ...]] = {}
    place = header.cells.index(shared[0])
    for block in blocks:
        for row in zip(
            *([cell.strip() for cell in column.to_pylist()] for column in block.columns),
            strict=True,
        ):
            if row[place] and rows.setdefault(row[place], row) != row:
                raise InputError(f"{name} has two different rows for “{row[place][:80]}”.")
    titles = {
        n: f"{title} (joined)" if link_columns.plain(title) in ours else title
        for n, title in enumerate(header.cells)
        if title and n != place
    }
    columns = {
        title: pa.array([row[n] for row in rows.values()], pa.string())
        for n, title in titles.items()
    }
    file = f"{uuid.uuid4().hex}.metadata"
    parts.write(source.folder / file, pa.table({"": pa.array(list(rows), pa.string())} | columns))
    on = ours[own if key else link_columns.plain(shared[0])]
    return {"name": name, "file": file, "key": on, "rows": len(rows), "columns": list(columns)}
