"""Reading XML from strangers: nothing is fetched and no entity is expanded."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TypeAlias

from lxml import etree

from network.method.errors import InputError

_SAFELY = {"resolve_entities": False, "no_network": True, "load_dtd": False}

Element: TypeAlias = etree._Element


def root_name(data: bytes) -> str:
    with _errors():
        _, root = next(iter(etree.iterparse(BytesIO(data), events=("start",), **_SAFELY)))
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError("it declares entities, which are not accepted. Remove its DOCTYPE.")
    return name(root)


def elements(data: bytes, *names: str) -> Iterator[Element]:
    """Elements of some names, in any namespace, as each ends. Each is then emptied."""
    tags = [f"{{*}}{one}" for one in names]
    with _errors():
        for _, element in etree.iterparse(BytesIO(data), tag=tags, remove_comments=True, **_SAFELY):
            yield element
            element.clear()
            if (previous := element.getprevious()) is not None and previous.tag == element.tag:
                element.getparent().remove(previous)


def name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def place(element: Element) -> str:
    return f"line {element.sourceline}"


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line ")[0].strip().rstrip(".")
        raise InputError(f"line {error.lineno}: the XML is not well-formed ({cause}).") from None
