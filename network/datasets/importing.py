"""From original files, which are only read, to the parts of a dataset."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from network.formats import link_columns
from network.formats.link_columns import Layout
from network.formats.link_rows import OTHER, LinkRows
from network.formats.table_files import Block, open_table
from network.formats.tables import OpenQuote
from network.formats.text import printable
from network.formats.web_archives import is_web_archive
from network.method.errors import InputError
from network.method.parallel import in_parallel
from network.method.wording import listed

from . import parts
from .parts import Json, Report

FORMAT_VERSION = 1
_FILTERED_ROLES = ("source", "target", "site", "harvest", "page", "text")


class Original(NamedTuple):
    path: str
    name: str
    size: int
    modified: int

    @classmethod
    def at(cls, path: Path, name: str = "") -> Self:
        name = printable(name or path.name)
        try:
            if not path.is_file():
                raise InputError(f"{name} is not there, or is no ordinary file.")
            with path.open("rb"):
                return cls(str(path.resolve()), name, path.stat().st_size, path.stat().st_mtime_ns)
        except OSError as error:
            raise InputError(f"{name} could not be read: {error.strerror}.") from None

    @property
    def is_table(self) -> bool:
        return not is_web_archive(Path(self.path))

    def layout(self, choices: Json) -> Layout:
        sample = open_table(Path(self.path), self.name).sample
        return link_columns.lay_out(sample, self.name, choices.get("columns", {}))

    def reading(self, choices: Json) -> tuple[Layout, LinkRows]:
        """Refuses to guess."""
        layout = self.layout(choices)
        if layout.doubt:
            titles = listed([f"{n}: {title}" for n, title in enumerate(layout.titles, 1)], most=25)
            raise InputError(
                f"{self.name}: {layout.doubt}. Choose the source and target columns "
                f"(--source-column, --target-column). It has {titles}."
            )
        return layout, LinkRows(layout, self.name, choices.get("date_order", ""))


def check(originals: Sequence[Original], choices: Json) -> None:
    """Refuse now what would fail at the start of a job."""
    if len({original.path for original in originals}) < len(originals):
        raise InputError("A file is given twice, and its links would count double.")
    for original in originals:
        if original.is_table:
            original.reading(choices)


def check_unchanged(originals: Sequence[Original]) -> None:
    for original in originals:
        if Original.at(Path(original.path), original.name) != original:
            raise InputError(f"{original.name} has changed since its import began. Import it anew.")


def import_files(
    originals: Sequence[Original], choices: Json, folder: Path, report: Report
) -> Json:
    """What was written before an interruption is kept."""
    total, done, files = sum(original.size for original in originals) or 1, 0, {}
    archives = {number: one for number, one in enumerate(originals) if not one.is_table}

    def tell(size: float) -> None:
        report("Importing", (done + size) / total)

    for number, original in enumerate(originals):
        if number not in archives:
            files[number] = _import_table(original, choices, folder / str(number), tell)
            done += original.size
    if archives:
        from .captures import import_archives

        files |= import_archives(archives, folder, tell)
    return contents_of([files[n] | {"name": one.name} for n, one in enumerate(originals)])


def contents_of(files: list[Json]) -> Json:
    return parts.totals([part for file in files for part in file["parts"]]) | {
        "format": FORMAT_VERSION,
        "files": files,
        "rows": sum(file["rows"] for file in files),
        "columns": {title: name for file in files for title, name in file["columns"].items()},
        "roles": sorted({role for file in files for role in file["roles"]}),
    }


def _import_table(
    original: Original, choices: Json, stem: Path, tell: Callable[[float], None]
) -> Json:
    layout, to_links = original.reading(choices)

    def convert(numbered: tuple[int, tuple[float, Callable[[], Block]]]) -> Json:
        number, (share, read) = numbered
        path = stem.with_name(f"{stem.name}-{number}.parquet")

        def work() -> Json:
            block = read()
            links, rows = to_links(block)
            return parts.write_links(path, links) | {"rows": rows, "lines": block.size}

        return parts.once(path.with_suffix(".json"), work) | {"share": share}

    blocks = open_table(Path(original.path), original.name).blocks(
        layout.skipped, len(layout.titles)
    )
    written, offset = [], layout.skipped
    try:
        for part in in_parallel(convert, enumerate(blocks)):
            tell(part.pop("share") * original.size)
            written.append(part | {"offset": offset})
            offset += part["lines"]
    except OpenQuote as error:
        raise OpenQuote(original.name, offset + error.line) from None
    columns = {
        title: OTHER + title for title in layout.titles if title not in layout.roles.values()
    }
    columns |= {title: role for role, title in layout.roles.items() if role in _FILTERED_ROLES}
    return {
        "parts": [part for part in written if part["links"]],
        "rows": sum(part["rows"] for part in written),
        "roles": layout.roles,
        "columns": columns,
        "notes": [],
    }
