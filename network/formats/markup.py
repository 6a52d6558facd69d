"""Writing XML a piece at a time, with whatever text users and pages supply."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO
from xml.sax.saxutils import quoteattr

import pyarrow as pa
import pyarrow.compute as pc
from lxml import etree

from network.method.columns import whole

from .text import printable


class XmlWriter:
    def __init__(self, file: etree.xmlfile, out: BinaryIO) -> None:
        self._file, self._out = file, out
        self._depth = 0

    @contextmanager
    def parent(self, tag: str, attributes: Mapping[str, object] | None = None) -> Iterator[None]:
        self._indent()
        with self._file.element(tag, _strings(attributes)):
            self._depth += 1
            yield
            self._depth -= 1
            self._file.write("\n" + "\t" * self._depth)

    def leaf(
        self, tag: str, attributes: Mapping[str, object] | None = None, text: object = ""
    ) -> None:
        self._indent()
        with self._file.element(tag, _strings(attributes)):
            self._file.write(_text(text))

    def lines(self, *pieces: str | pa.Array) -> None:
        """Many at once, each joined from markup and from columns of numbers or `escaped` text."""
        texts = (one if isinstance(one, str) else whole(one).cast(pa.string()) for one in pieces)
        lines = pc.binary_join_element_wise("\n" + "\t" * self._depth, *texts, "")
        self._file.flush()
        self._out.write("".join(lines.to_pylist()).encode())

    def _indent(self) -> None:
        if self._depth:
            self._file.write("\n" + "\t" * self._depth)


@contextmanager
def write_xml(out: BinaryIO) -> Iterator[XmlWriter]:
    with etree.xmlfile(out, encoding="UTF-8") as file:
        file.write_declaration()
        yield XmlWriter(file, out)
    out.write(b"\n")


def escaped(texts: pa.Array) -> pa.Array:
    """Each as the value of an attribute, with its quotation marks."""
    return pa.array([quoteattr(printable(text)) for text in texts.to_pylist()], pa.string())


def _strings(attributes: Mapping[str, object] | None) -> dict[str, str]:
    """Attributes keep their order; those whose value is None are left out."""
    return {name: _text(value) for name, value in (attributes or {}).items() if value is not None}


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else printable(str(value))
