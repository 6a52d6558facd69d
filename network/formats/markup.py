"""Writing XML a piece at a time, with whatever text users and pages supply."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO

from lxml import etree

from .text import printable


class XmlWriter:
    def __init__(self, file: etree.xmlfile) -> None:
        self._file = file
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

    def _indent(self) -> None:
        if self._depth:
            self._file.write("\n" + "\t" * self._depth)


@contextmanager
def write_xml(out: BinaryIO) -> Iterator[XmlWriter]:
    with etree.xmlfile(out, encoding="UTF-8") as file:
        file.write_declaration()
        yield XmlWriter(file)
    out.write(b"\n")


def _strings(attributes: Mapping[str, object] | None) -> dict[str, str]:
    """Attributes keep their order; those whose value is None are left out."""
    return {name: _text(value) for name, value in (attributes or {}).items() if value is not None}


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else printable(str(value))
