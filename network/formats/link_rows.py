"""The one shape in which links are kept, whatever they came from.

`line`, `source` and `target` are always there, as are the origins of both ends, which decide the
actor on most hosts. `kind`, `date`, `weight`, `site`, `harvest`, `page`, `text` and `problem` may
be absent. Any other column stands under its title, after `OTHER`.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc

from network.method.columns import by_value, each, encoded, is_any, recoded
from network.method.origins import origins

from . import dates
from .link_columns import Layout, kind_of
from .numbers import Numbers
from .table_files import TOO_WIDE, Block

OTHER = "column:"
NO_WEIGHT = "its weight is no number, or below zero"

# What parts the links in a cell. Where cells are lists, less is needed to tell.
_BETWEEN = r"[;|,]?\s[\s;|,]*((?i:https?)://)|[;|]+((?i:https?)://)"
_IN_LISTS = (
    r"[\s;|,]+((?i:https?://|www\.))"
    r"|[;|]\s*((?i:mailto|javascript|ftp):|[/#]|[\w-]+(?:\.[\w-]+)+(?:/|$))"
)
_MARKS = (" ", ";", r"\|", r"\n", r"\t")  # one at a time, they are found at the speed of memory
_LISTS = 0.02  # the share of cells with several links from which all are taken as lists


def with_origins(columns: dict[str, pa.Array]) -> pa.Table:
    source = encoded(columns["source"])
    more = {"source": source, "source_origin": recoded(source, origins)}
    return pa.table(columns | more | {"target_origin": encoded(origins(columns["target"]))})


class LinkRows:
    """Turns the blocks of one table into links."""

    def __init__(self, layout: Layout, name: str, date_order: str = "") -> None:
        self._layout, self._name, roles = layout, name, layout.roles
        self._numbers = Numbers(layout.cells(roles["weight"]) if "weight" in roles else ())
        self._order = date_order or dates.order_of(
            layout.cells(roles["date"]) if "date" in roles else (), name
        )
        cells = layout.cells(roles["target"])
        several = sum(
            bool(re.search(r"[\s;|](https?://|www\.)|,https?://", cell)) for cell in cells
        )
        is_lists = roles["target"].lower().endswith("links") or several > max(
            1, _LISTS * len(cells)
        )
        self._between = _IN_LISTS if is_lists else _BETWEEN

    def __call__(self, block: Block) -> tuple[pa.Table, int]:
        """The links, and the number of rows that they came from."""
        titles, roles = self._layout.titles, self._layout.roles
        raw = dict(zip(titles, block.columns, strict=True))
        columns = {
            "line": block.lines,
            "source": raw[roles["source"]],
            "target": raw[roles["target"]],
        }
        nothing = pa.scalar(None, pa.string())
        problem = None if block.too_wide is None else pc.if_else(block.too_wide, TOO_WIDE, nothing)
        if "kind" in roles:
            columns["kind"] = recoded(raw[roles["kind"]], each(kind_of, pa.string()))
        if "date" in roles:
            columns["date"] = dates.read_dates(raw[roles["date"]], self._order)
        if "weight" in roles:
            columns["weight"] = by_value(raw[roles["weight"]], each(self._weight, pa.float64()))
            weightless = pc.if_else(pc.is_null(columns["weight"]), NO_WEIGHT, nothing)
            problem = weightless if problem is None else pc.coalesce(problem, weightless)
        for role in roles.keys() & {"site", "harvest", "page", "text"}:
            columns[role] = pc.utf8_trim_whitespace(raw[roles[role]])
        columns |= {OTHER + title: raw[title] for title in titles if title not in roles.values()}
        if problem is not None and problem.null_count < len(problem):
            columns["problem"] = problem
        rows = _without_blanks(pa.record_batch(columns), block)
        links = self._one_a_row(rows)
        return with_origins(dict(zip(links.schema.names, links.columns, strict=True))), len(rows)

    def _weight(self, cell: str) -> float | None:
        number = self._numbers.plain(cell.strip(), self._name)
        try:
            weight = float(number or 1)
        except ValueError:
            return None
        return weight if 0 <= weight < 1e15 else None

    def _one_a_row(self, rows: pa.RecordBatch) -> pa.RecordBatch:
        cells = rows["target"]
        if self._between == _BETWEEN and not any(
            _holds(cells, f"{mark}(?:http|HTTP)") for mark in _MARKS
        ):
            return rows
        parted = pc.replace_substring_regex(pc.utf8_trim(cells, " ;|"), self._between, "\x1f\\1\\2")
        lists = pc.split_pattern(parted, "\x1f")
        rows = rows.take(pc.list_parent_indices(lists))
        return rows.set_column(rows.schema.get_field_index("target"), "target", lists.flatten())


def _holds(cells: pa.Array, pattern: str) -> bool:
    """Searching the cells' bytes as one text is quicker than searching each cell."""
    if not (data := cells.buffers()[2]):
        return False
    ends = pa.array([0, data.size], pa.int64()).buffers()[1]
    return is_any(
        pc.match_substring_regex(
            pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, data]), pattern
        )
    )


def _without_blanks(rows: pa.RecordBatch, block: Block) -> pa.RecordBatch:
    if not is_any(pc.less_equal(pc.binary_length(rows["source"]), 4)):
        return rows
    is_blank = pa.repeat(True, len(rows))
    for column in block.columns:
        is_blank = pc.and_(is_blank, pc.equal(pc.utf8_trim_whitespace(column), ""))
    return rows.filter(pc.invert(is_blank))
