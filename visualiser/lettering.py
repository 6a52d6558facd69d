"""How much room text takes, so that labels can be placed without a browser."""

import re
import unicodedata
from functools import lru_cache

from network.formats.text import printable

# These three share their letter widths, and almost every machine has one of them.
FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

_WIDTHS = {  # in thousandths of the font's size
    222: "ijl'’",
    278: " !,./:;I[]ft|·",
    333: "()-r“”",
    500: "Jcksvxyz",
    556: "#$0123456789?L_abdeghnopqu–†",
    611: "+<=>FTZ~",
    667: "&ABEKPSVXY",
    778: "CDGHNOQRUw",
    889: "%Mm",
}
_WIDTH = {letter: width for width, letters in _WIDTHS.items() for letter in letters}


def width(text: str, size: float) -> float:
    return sum(map(_letter, text)) * size / 1000


def shorten(text: str, size: float, room: float) -> str:
    """Text that fits, with its middle left out if need be: an address tells most at its ends."""
    text = printable(text)
    keep = min(len(text), int(room / size * 4.5))
    short = text if keep == len(text) else ""
    while not short or width(short, size) > room:
        if keep < 4:
            return short
        keep -= 1
        short = f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"
    return short


def wrap(text: str, size: float, room: float) -> list[str]:
    lines = [""]
    for word in printable(text).split():
        if lines[-1] and width(f"{lines[-1]} {word}", size) > room:
            lines.append("")
        lines[-1] = f"{lines[-1]} {shorten(word, size, room)}".lstrip()
    return [line for line in lines if line]


@lru_cache(maxsize=4096)
def _letter(letter: str) -> int:
    plain = unicodedata.normalize("NFD", letter)[0]
    is_wide = plain.isascii() or plain == "…" or unicodedata.east_asian_width(letter) in "WF"
    return _WIDTH.get(plain, 1015 if is_wide else 700)


def brief(name: str) -> str:
    """A name without `http://www.`, which some files put before every one."""
    return re.sub(r"^https?://(www\.)?|(?<=.)/$", "", name) or name
