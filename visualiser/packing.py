"""Putting boxes down one by one, each as near as it can be to where it belongs."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from .sheet import Box

_CELL = 48
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Packing:
    def __init__(self, step: float, within: Box | None = None) -> None:
        self.boxes: list[Box] = []
        self._step, self._within = step, within
        self._cells: dict[tuple[int, int], list[Box]] = defaultdict(list)

    def put(self, box: Box) -> tuple[float, float]:
        """Take the nearest free place for a box, and say how far it had to be moved."""
        for turn in count():
            far, angle = self._step * math.sqrt(turn), turn * _GOLDEN_ANGLE
            x, y = far * math.cos(angle), far * math.sin(angle)
            moved = Box(box.left + x, box.top + y, box.right + x, box.bottom + y)
            if self._is_free(moved) and (turn > 6000 or self._is_within(moved)):
                break
        self.take(moved)
        return x, y

    def take(self, box: Box) -> None:
        self.boxes.append(box)
        for cell in _cells(box):
            self._cells[cell].append(box)

    def bounds(self) -> Box:
        lefts, tops, rights, bottoms = zip(*self.boxes or [Box(-100, -100, 100, 100)], strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))

    def _is_within(self, box: Box) -> bool:
        frame = self._within or box
        across = frame.left <= box.left and box.right <= frame.right
        return across and frame.top <= box.top and box.bottom <= frame.bottom

    def _is_free(self, box: Box) -> bool:
        left, top, right, bottom = box
        for cell in _cells(box):
            for other in self._cells[cell]:
                if other[0] < right and left < other[2] and other[1] < bottom and top < other[3]:
                    return False
        return True


def _cells(box: Box) -> Iterator[tuple[int, int]]:
    for x in range(int(box.left // _CELL), int(box.right // _CELL) + 1):
        for y in range(int(box.top // _CELL), int(box.bottom // _CELL) + 1):
            yield x, y
