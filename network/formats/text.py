"""Bytes to text, and text that is safe to put in a file."""

import re

from w3lib.encoding import html_to_unicode

from network.method.errors import InputError

FORMULA = r" *[-=+@\t\r]"
_is_formula = re.compile(FORMULA).match
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def decode(data: bytes, name: str) -> str:
    text = html_to_unicode(None, data)[1]
    if "\x00" in text or text.startswith("%PDF"):
        raise InputError(f"{name} is not a text file. Save it as plain text or CSV and try again.")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    return text


def printable(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return _NOT_IN_XML.sub("", text)


def inert(cell: str) -> str:
    """A cell that a spreadsheet shows as text, and does not run as a formula."""
    return f"'{cell}" if _is_formula(cell) else cell


def revived(cell: str) -> str:
    """A cell as it was before `inert`."""
    return cell[1:] if cell[:1] == "'" and inert(cell[1:]) == cell else cell
