"""When an entry in a feed is a post that has been seen before."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple


class Marks(NamedTuple):
    """What a post is known by, each as a fingerprint. 0 stands for what it lacks."""

    guid: int
    page: int
    title: int
    published: int
    content: int


def fingerprint(text: str) -> int:
    digest = blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True) if text else 0


def with_guids(entries: Sequence[Marks], home: int) -> list[Marks]:
    """An entry with no guid and no page of its own goes by its title, or else by its content."""
    pages = Counter(page for page, _ in {(e.page, e.title or e.content) for e in entries})
    named = Counter((e.page, e.title) for e in {e._replace(published=0) for e in entries})

    def guid(entry: Marks) -> int:
        if entry.guid or (entry.page not in (0, home) and pages[entry.page] == 1):
            return entry.guid
        return entry.title if entry.title and named[entry.page, entry.title] == 1 else entry.content

    return [entry._replace(guid=guid(entry)) for entry in entries]


def match(entries: Sequence[Marks], stored: Sequence[Marks]) -> list[int | None]:
    """For each entry, its place among the stored posts.

    Guid and page together name a post. Where only one of them is the same, it is that post if no
    other has it too, and its title, date or content is unchanged.
    """
    exact = {post[:2]: place for place, post in enumerate(stored)}
    found = [exact.get(entry[:2]) for entry in entries]
    for column in (0, 1) if stored and None in found else ():
        listed = Counter(entry[column] for entry in entries)
        holders = defaultdict(list)
        for place, post in enumerate(stored):
            holders[post[column]].append(place)
        taken = set(found)
        for number, entry in enumerate(entries):
            mark = entry[column]
            if found[number] is None and mark and listed[mark] == len(holders[mark]) == 1:
                place = holders[mark][0]
                pairs = zip(entry[2:], stored[place][2:], strict=True)
                if place not in taken and any(new and new == old for new, old in pairs):
                    found[number] = place
    return found
