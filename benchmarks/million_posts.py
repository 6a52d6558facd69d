"""Collecting, pages and networks at a million posts.

Usage: python -m benchmarks.million_posts [BLOGS [FOLDER]]. Each blog has 120 posts. A FOLDER is
kept, and is not collected again.
"""

import os
import sys
import tempfile
from pathlib import Path

from . import feed_web
from .commands import run
from .served import server, timed

BLOGS, PAGES = int(sys.argv[1]) if sys.argv[1:] else 8500, 8
COMMON, USUAL, RARE = (feed_web.WORDS[n] for n in (0, 3000, 50_000))

with tempfile.TemporaryDirectory() as name:
    (folder := Path(sys.argv[2] if sys.argv[2:] else name)).mkdir(exist_ok=True)
    if not (folder / "data").exists():
        (folder / "feeds.txt").write_text("\n".join(feed_web.addresses(BLOGS)))
        with feed_web.proxy(BLOGS, PAGES) as os.environ["ISSUECRAWLER_PROXY"]:
            took, memory = run(folder, "blogs", "collect", "Study", "feeds.txt", "--delay", 0)
        size = sum(path.stat().st_size for path in folder.rglob("*")) / 10**9
        print(f"{BLOGS * PAGES * 15:,} posts: {took:.0f} s, {memory} MB, {size:.1f} GB on disk")
    met = []
    for words in (["network"], ["network", "--only-declared", "--from", "2020-12-01"]):
        took, memory = run(folder, "blogs", words[0], "Study", *words[1:], "-o", "out.csv")
        print(f"blogs {' '.join(words)}: {took:.1f} s, {memory} MB")
        met.append(took <= 10)
    with server(folder) as visitor:
        searches = [f"words={word}" for word in (COMMON, USUAL, RARE, f"{COMMON}+{USUAL}")]
        searches += [f'words="{COMMON}+{feed_web.WORDS[1]}"', f"words={COMMON}&until=2020-02-01"]
        searches += ["page=40", "blog=b7.example", f"blog=b7.example&words={COMMON}"]
        searches += ["author=Author+1", "since=2020-06-01&until=2020-06-30"]
        pages = ["", "blogs/", "blogs/?q=77", "blog/9/", "coverage/", "cited/", "cited/posts/"]
        pages += ["candidates/", "posts/", "posts/9/", *(f"posts/?{one}" for one in searches)]
        for page in pages:

            def get(number: int, page: str = page) -> None:
                visitor.get(f"/blogs/1/{page}").raise_for_status()

            met.append(timed(f"/blogs/1/{page}", get, times=5, goal=300))
sys.exit(not all(met))
