"""The captures in WARC, ARC, WACZ and WAT files."""

import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from fastwarc import stream_io
from fastwarc.warc import ArchiveIterator, HeaderMap, WarcRecord

from .html import Document, resolved
from .table_files import unpacked
from .text import printable

MAX_BODY = 20_000_000

_DECODERS: dict[str, Any] = {
    "chunked": stream_io.ChunkedReader,
    "gzip": stream_io.GzipReader,
    "x-gzip": stream_io.GzipReader,
    "deflate": lambda body: stream_io.GzipReader(body, zlib=True),
    "br": stream_io.BrotliReader,
    "zstd": stream_io.ZstdReader,
}
# A zip file that is encrypted, or packed in an unknown way, gives a RuntimeError.
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile)
_WAT_ANCHORS = ("A@/href", "AREA@/href")


class CutOff(Exception):
    """A file ends, or is damaged, in the middle of a record."""


@dataclass
class Capture:
    record: int  # its number in its file
    url: str
    date: str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)  # in lower case
    body: bytes = b""  # only of HTML
    digest: str = ""
    is_revisit: bool = False
    original_url: str = ""  # that a revisit refers to
    document: Document | None = None  # where the file holds the links and not the page


def is_web_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return _start(file).startswith((b"WARC/", b"filedesc://")) or bool(_members(path))


def captures(path: Path) -> Iterator[Capture]:
    """Raises `CutOff` after the last whole record of a damaged file."""
    if not (members := _members(path)):
        with path.open("rb") as file:
            yield from _captures(file)
    for member in members:
        try:
            with zipfile.ZipFile(path) as archive, archive.open(member) as part:
                yield from _captures(part)
        except _DAMAGE:
            raise CutOff(f"{printable(member)} in it is damaged") from None


def _start(file: IO[bytes]) -> bytes:
    head = file.read(4096)
    file.seek(0)
    with suppress(zlib.error):
        head = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, 100)
    return head.lstrip()


def _members(path: Path) -> list[str]:
    with path.open("rb") as file, suppress(*_DAMAGE):
        if file.read(2) == b"PK":
            return sorted(
                n for n in zipfile.ZipFile(file).namelist() if n.endswith((".warc", ".warc.gz"))
            )
    return []


def _captures(file: Any) -> Iterator[Capture]:
    is_arc, number, last = _start(file).startswith(b"filedesc://"), 0, 0
    try:
        for record in _arc_records(file) if is_arc else ArchiveIterator(file, parse_http=False):
            capture = _capture(record, number + 1)
            number, last = number + 1, record.stream_pos
            if capture:
                yield capture
        if not is_arc:
            _check_end(file, last)
    except _DAMAGE:
        raise CutOff(f"it is cut off or damaged after record {number:,}") from None


def _check_end(file: Any, last: int) -> None:
    """The reader takes a gzipped record that is cut off in its first bytes for the file's end."""
    file.seek(last)
    if file.read(3) == b"\x1f\x8b\x08":
        file.seek(last)
        with gzip.open(file) as rest:
            while rest.read(1 << 20):
                pass


def _arc_records(file: Any) -> Iterator[WarcRecord]:
    """As WARC records, so that all else is the same for both."""
    from warcio.archiveiterator import ArchiveIterator as OldIterator
    from warcio.exceptions import ArchiveLoadFailed

    with unpacked(file) as data:
        try:
            for old in OldIterator(data, no_record_parse=True, arc2warc=True):
                if old.rec_type == "warcinfo":
                    continue
                head = old.rec_headers.to_str().encode(errors="replace")
                yield WarcRecord.from_reader(io.BytesIO(head + b"\r\n" + old.raw_stream.read()))
        except ArchiveLoadFailed:
            raise EOFError from None


def _capture(record: WarcRecord, number: int) -> Capture | None:
    def get(header: str) -> str:
        return record.headers.get(header) or ""

    url, kind, form = (
        get("WARC-Target-URI").strip("<> "),
        get("WARC-Type"),
        get("Content-Type").lower(),
    )
    is_wanted = kind in ("response", "revisit", "resource") or (
        kind == "metadata" and "json" in form
    )
    is_wanted = is_wanted and url.lower().startswith(("http://", "https://"))
    data = record.reader.read(MAX_BODY) if is_wanted else b""
    if len(data) + record.reader.consume() < int(get("Content-Length")):
        raise EOFError
    if not is_wanted:
        return None
    capture = Capture(number, url, get("WARC-Date"), digest=get("WARC-Payload-Digest"))
    if kind == "metadata":
        return _from_wat(capture, data)
    if kind == "revisit":
        capture.is_revisit, capture.original_url = (
            True,
            get("WARC-Refers-To-Target-URI").strip("<> ") or url,
        )
    if kind == "resource":
        capture.headers, capture.body = {"content-type": form}, data
    elif data.startswith(b"HTTP/"):
        _read_http(capture, data)
    else:
        capture.body = data
    return capture


def _read_http(capture: Capture, data: bytes) -> None:
    head = HeaderMap(encoding="latin1")
    try:
        length = head.parse(io.BytesIO(data))
    except OSError:
        capture.status = 0
        return
    capture.status = head.status_code or 0
    capture.headers = {name.lower(): value for name, value in head.items()}
    if "html" in capture.headers.get("content-type", "html").lower():
        capture.body = data[length:]
        for header in ("transfer-encoding", "content-encoding"):
            # Archives often keep a header whose encoding they have already undone.
            if decoder := _DECODERS.get(capture.headers.get(header, "").strip().lower()):
                capture.body = _as_far_as_it_goes(decoder(io.BytesIO(capture.body))) or capture.body


def _as_far_as_it_goes(reader: Any) -> bytes:
    body = bytearray()
    with suppress(OSError):
        while len(body) < MAX_BODY and (chunk := reader.read(1 << 14)):
            body += chunk
    return bytes(body)


def _from_wat(capture: Capture, data: bytes) -> Capture | None:
    try:
        envelope = json.loads(data)["Envelope"]
        warc = envelope.get("WARC-Header-Metadata", {})
        response = envelope["Payload-Metadata"].get("HTTP-Response-Metadata", {})
        capture.is_revisit = warc.get("WARC-Type") == "revisit"
        if not response and not capture.is_revisit:
            return None
        capture.date = str(
            warc.get("WARC-Date")
            or envelope.get("ARC-Header-Metadata", {}).get("Date")
            or capture.date
        )
        capture.digest = str(warc.get("WARC-Payload-Digest", ""))
        capture.original_url = str(warc.get("WARC-Refers-To-Target-URI", capture.url))
        capture.status = int(str(response.get("Response-Message", {}).get("Status", 200))[:3])
        capture.headers = {
            name.lower(): str(value) for name, value in response.get("Headers", {}).items()
        }
        if "HTML-Metadata" in response:
            capture.document = _document(capture.url, response["HTML-Metadata"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    return capture


def _document(url: str, html: dict[str, Any]) -> Document:
    head = html.get("Head", {})
    document = Document(
        resolved(str(head.get("Base", "")), url), title=printable(str(head.get("Title", "")))
    )
    sheets = [link for link in head.get("Link", ()) if "stylesheet" in link.get("rel", "").lower()]
    for link in (*html.get("Links", ()), *head.get("Scripts", ()), *sheets):
        path, target = link.get("path", ""), link.get("url") or link.get("href")
        if isinstance(target, str) and path in _WAT_ANCHORS:
            document.links.append(
                (printable(target), printable(" ".join(str(link.get("text", "")).split())))
            )
        elif isinstance(target, str) and (
            path.endswith(("@/src", "OBJECT@/data")) or link in sheets
        ):
            document.embeds.append(printable(target))
    return document
