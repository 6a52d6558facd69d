"""Where a feed's older posts are."""

import re
from urllib.parse import parse_qsl, urlencode

from .feeds import Feed

_WORDPRESS_ADDRESS = re.compile(r"/feed(/(rss2?|atom|rdf))?/?(\?|$)|[?&]feed=(rss2?|atom|rdf)\b")


def older_page(feed: Feed, url: str) -> tuple[str, bool]:
    """Its address if there may be one, and whether the feed itself says that there is."""
    if feed.older or feed.is_complete or not feed.entries:
        return feed.older * (not feed.is_complete), True
    query = dict(parse_qsl(url.partition("?")[2], keep_blank_values=True))
    if "/feeds/posts/" in url or "blogger" in feed.generator.lower():
        start = feed.position.get("startindex") or _number(query, "start-index")
        if (start := start + len(feed.entries)) > feed.position.get("totalresults", start):
            return "", True
        return _with(url, query | {"start-index": str(start)}), False
    if "wordpress" in feed.generator.lower() or _WORDPRESS_ADDRESS.search(url):
        return _with(url, query | {"paged": str(_number(query, "paged") + 1)}), False
    return "", False


def _number(query: dict[str, str], name: str) -> int:
    return int(query[name]) if re.fullmatch("[0-9]{1,9}", query.get(name, "")) else 1


def _with(url: str, query: dict[str, str]) -> str:
    return f"{url.partition('?')[0]}?{urlencode(query)}"
