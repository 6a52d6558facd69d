"""Bytes to text, and text that is safe to put in a file."""

import re

from charset_normalizer import from_bytes

from network.method.errors import InputError

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def guess_encoding(data: bytes) -> str | None:
    """Among the encodings that editors and spreadsheets save without saying so."""
    best = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    return best.encoding if best else None


def decode(data: bytes, name: str) -> str:
    text = data.decode(guess_encoding(data) or "utf-8", errors="replace")
    if "\x00" in text or text.startswith("%PDF"):
        raise InputError(f"{name} is not a text file. Save it as plain text or CSV and try again.")
    return text.removeprefix("\ufeff")


def printable(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return _NOT_IN_XML.sub("", text)


def inert(cell: str) -> str:
    """A cell that a spreadsheet shows as text, and does not run as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")) else cell
