"""Numbers as spreadsheets write them."""

import re
from collections.abc import Iterable

from network.method.errors import InputError

_SPACED = re.compile(r"(?<=\d)[ \xa0\u202f'’](?=\d{3})")
_EITHER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_WITH_DECIMAL = {
    mark: re.compile(rf"-?(\d+|[1-9]\d{{0,2}}([{other}]\d{{3}})+)([{mark}]\d+)?")
    for mark, other in (".,", ",.")
}


class Numbers:
    """One column's. Its other cells say whether `1.500` is a thousand or a decimal."""

    def __init__(self, cells: Iterable[str]) -> None:
        marked = {_SPACED.sub("", cell) for cell in cells}
        self._has_whole = any(map(str.isdecimal, marked))
        clear = [cell for cell in marked if not cell.isdecimal() and not _EITHER.fullmatch(cell)]
        self._marks = [m for m, form in _WITH_DECIMAL.items() if any(map(form.fullmatch, clear))]

    def plain(self, cell: str, place: str) -> str:
        """With a point for its decimals and no other mark. What is no number stays as it is."""
        number = _SPACED.sub("", cell)
        marks = [mark for mark, form in _WITH_DECIMAL.items() if form.fullmatch(number)]
        if _EITHER.fullmatch(number):
            marks = self._marks or (["."] if "." in number and not self._has_whole else [])
            if len(marks) != 1:
                raise InputError(
                    f"{place}: “{cell}” may be a thousand or a decimal. Write 1234 or 1.2340."
                )
        if not marks:
            return cell
        return number.replace("," if marks[0] == "." else ".", "").replace(",", ".")
