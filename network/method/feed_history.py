"""What polls of a feed say of its pace, and of the posts that may have been missed.

Times are seconds since 1970.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

MINUTE, HOUR, DAY = 60, 3600, 86_400
FASTEST, QUICK, USUAL, SLOWEST = 5 * MINUTE, 30 * MINUTE, 6 * HOUR, 3 * DAY
BEGINNING = 0  # of a gap that reaches back before the oldest post that is known


@dataclass
class History:
    polled: float = 0
    newest: float = 0  # the date of the newest post that the feed has shown
    marks: list[int] = field(default_factory=list)  # of its newest posts
    interval: float = USUAL
    gaps: list[list[float]] = field(default_factory=list)  # from, to
    span: list[float] = field(default_factory=list)  # outside which its posts were not kept

    def note_span(self, since: float, until: float) -> bool:
        """True if more is wanted than before, which then is a gap."""
        before, self.span = self.span or [since, until], [since, until]
        earlier = [[BEGINNING, before[0]]] * (since < before[0])
        later = [[before[1], self.polled]] * (before[1] < min(until, self.polled))
        self.gaps = self.gaps + earlier + later
        return bool(earlier or later)

    def note_poll(self, marks: Sequence[int], dates: Sequence[float], now: float) -> bool:
        """Both newest first. True if there is a new gap behind these posts."""
        oldest = dates[-1] if dates else now
        overlaps = set(self.marks) & set(marks) or (dates and oldest <= self.newest)
        has_gap = bool(marks) and not overlaps
        if not self.polled:
            self.gaps, self.interval = [[BEGINNING, oldest]], _pace(dates, now)
        elif has_gap:
            self.gaps.append([min(self.newest or self.polled, oldest), oldest])
            self.interval = max(FASTEST, min(_pace(dates, now), self.interval / 2))
        else:
            self.interval = min(_pace(dates, now), self.interval * 1.25)
        has_gap = has_gap or not self.polled
        # The first may be pinned, and so says nothing of what has come and gone below it.
        self.marks = list(marks[1:4] or marks) or self.marks
        self.newest, self.polled = min(now, max([self.newest, *dates])), now
        return has_gap

    def note_unchanged(self, now: float) -> None:
        quiet = (now - self.newest) / 4 if self.newest else USUAL
        self.polled = now
        self.interval = max(self.interval, min(SLOWEST, quiet, self.interval * 1.25))

    def note_read_back_to(self, moment: float) -> None:
        """Pages have been read without a break from the newest post back to this moment."""
        self.gaps = [[start, min(end, moment)] for start, end in self.gaps if start < moment]

    def lacks(self, since: float, until: float, *, is_deep: bool = True) -> bool:
        """Whether posts may be missing between two moments. Only `is_deep` minds the oldest."""
        gaps = (gap for gap in self.gaps if is_deep or gap[0] != BEGINNING)
        return any(start <= until and end >= since for start, end in gaps)


def _pace(dates: Sequence[float], now: float) -> float:
    """About once for each post, and three times while a post stays in the feed."""
    if not dates:
        return USUAL
    return max(QUICK, min(SLOWEST, (now - dates[-1]) / max(3, len(dates))))
