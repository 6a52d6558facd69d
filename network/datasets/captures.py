"""Importing web archives. A capture is judged, and its links found, as the crawler would."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from urllib3 import HTTPHeaderDict

from network.formats import web_archives
from network.formats.dates import read_date
from network.formats.html import read_html, resolved
from network.formats.link_columns import ANCHOR, EMBED
from network.formats.link_rows import with_origins
from network.formats.web_archives import Capture, CutOff
from network.method.pages import Outcome, Page
from network.web.client import Reply, is_html
from network.web.replies import to_page

from . import parts, revisits
from .parts import Json

if TYPE_CHECKING:
    from .importing import Original

PART_LINKS = 300_000

_TEXT = pa.string()
CAPTURES = pa.schema(
    {
        "file": pa.int64(),
        "line": pa.int64(),  # its record's number
        "source": _TEXT,
        "date": pa.date32(),
        "outcome": _TEXT,  # as the crawler's, or `revisits.UNRESOLVED`
        "detail": _TEXT,
        "redirect": _TEXT,
        "base": _TEXT,
        "frames": _TEXT,  # a line each
        "title": _TEXT,
        "modified": pa.int64(),
        "digest": _TEXT,
        "original": _TEXT,  # the address that a revisit refers to
    }
)
_LINKS = {"line": pa.int64(), "source": _TEXT, "date": pa.date32(), "kind": _TEXT}
_LINKS |= {"target": _TEXT, "written": _TEXT, "text": _TEXT}


def import_archives(
    originals: Mapping[int, "Original"], folder: Path, tell: Callable[[float], None]
) -> dict[int, Json]:
    files = read_archives(originals, folder, tell)
    revisits.resolve(files, folder)
    for file in files.values():
        file["rows"] = sum(part["links"] for part in file["parts"])
    return files


def read_archives(
    originals: Mapping[int, "Original"], folder: Path, tell: Callable[[float], None]
) -> dict[int, Json]:
    """Each by itself. One that has been read, by any process, is not read again."""
    files: dict[int, Json] = {}

    def told() -> None:
        tell(sum(originals[number].size for number in files))

    for number, one in originals.items():
        read = partial(_read, Path(one.path), folder, number, told)
        files[number] = parts.once(folder / f"{number}.json", read)
    return files


def _read(path: Path, folder: Path, number: int, told: Callable[[], None]) -> Json:
    written: list[Json] = []
    captures: list[tuple[Any, ...]] = []
    links: dict[str, list[Any]] = {name: [] for name in _LINKS}
    notes = []

    def flush() -> None:
        if links["line"]:
            columns = {name: pa.array(links[name], kind) for name, kind in _LINKS.items()}
            columns["kind"] = columns["kind"].dictionary_encode()
            written.append(
                parts.write_links(
                    folder / f"{number}-{len(written)}.parquet", with_origins(columns)
                )
            )
        for column in links.values():
            column.clear()

    try:
        for capture in web_archives.captures(path):
            day, (page, embeds) = read_date(capture.date), _judge(capture)
            captures.append(
                (
                    number,
                    capture.record,
                    capture.url,
                    day,
                    *_facts(page),
                    capture.digest * (capture.status != 304),
                    capture.original_url,
                )
            )
            if page and page.outcome is Outcome.READ:
                _add_links(links, capture, day, page, embeds)
            if len(links["line"]) > PART_LINKS:
                flush()
            told()
    except CutOff as loss:
        notes.append(f"{str(loss).capitalize()}. The records before that are kept.")
    flush()
    columns = list(zip(*captures, strict=True)) or [()] * len(CAPTURES)
    parts.write(folder / f"{number}.captures", pa.table(columns, CAPTURES))
    return {
        "parts": written,
        "captures": dict(Counter(columns[CAPTURES.names.index("outcome")])),
        "roles": dict.fromkeys(("source", "target", "kind", "date", "text"), ""),
        "columns": {"source": "source", "target": "target", "anchor text": "text"},
        "notes": notes,
    }


def _judge(capture: Capture) -> tuple[Page | None, list[str]]:
    """No page for a revisit, whose HTML stands in another record."""
    reply = Reply(
        capture.status, HTTPHeaderDict(capture.headers), capture.body, cut_off=False, sent=0
    )
    is_page = reply.status in (200, 304) and is_html(reply.headers)
    if is_page and capture.is_revisit:
        return None, []
    document = capture.document
    if is_page and not document:
        document = read_html(
            capture.body, capture.url, reply.headers.get("Content-Type", ""), embeds=True
        )
    return to_page(reply, capture.url, document), document.embeds if document else []


def _facts(page: Page | None) -> tuple[Any, ...]:
    if not page:
        return revisits.UNRESOLVED, "", "", "", "", "", None
    frames = "\n".join(resolved(frame, page.base).replace("\n", "") for frame in page.frames)
    return (
        str(page.outcome),
        page.detail,
        "".join(page.hops),
        page.base,
        frames,
        page.title,
        page.modified,
    )


def _add_links(
    links: dict[str, list[Any]], capture: Capture, day: date | None, page: Page, embeds: list[str]
) -> None:
    written = [link for link, _ in page.links] + embeds
    for name, value in (("line", capture.record), ("source", capture.url), ("date", day)):
        links[name] += [value] * len(written)
    links["kind"] += [ANCHOR] * len(page.links) + [EMBED] * len(embeds)
    links["text"] += [text for _, text in page.links] + [""] * len(embeds)
    links["target"] += [resolved(link, page.base) for link in written]
    links["written"] += written
