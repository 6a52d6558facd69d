"""The body of the article on a page, found by the conventions that all sites share."""

import re
from collections import defaultdict

from lxml import etree

from .html import parse_html
from .xml_reading import Element

_NEVER = ("script", "style", "noscript", "template", "svg", "button", "select", "textarea", "title")
_SPARED = ("html", "head", "body", "main", "article")
_AROUND = {"nav", "aside", "footer", "header"}
_ROLES = {"navigation", "complementary", "contentinfo", "banner", "menu", "dialog", "search"}
# Words in a class or an id.
_FURNITURE = re.compile(
    r"\b(comments?|commentlist|respond|disqus|trackbacks?|pingbacks?|sidebar|side bar|blogroll"
    r"|footer|masthead|nav|navbar|navigation|menu|breadcrumbs?|pagination|pager|related|recommended"
    r"|popular|promo|sponsored|advert|advertisement|ads?|share|sharing|sharedaddy|social|subscribe"
    r"|newsletter|signup|cookie|popup|modal|tags|byline|bio|meta|toolbar)\b"
)
# How microformats, schema.org and the common blog engines mark the body.
_BODY = re.compile(r"\b(entry|post|article|e) (content|body|text)\b")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_]+")
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_INLINE = {"a", "b", "i", "em", "strong", "span", "u", "font", "code", "sup", "sub", "br", "cite"}
_INLINE |= {"small", "abbr", "mark", "q", "s", "time", "img", "tt", "big", "var", "kbd", "wbr"}

# A block with fewer characters than this, or with mostly links, is no prose.
_PROSE = 25
_TEASER = 40  # characters of a summary by which its post is known


def article_of(page: str, teaser: str = "") -> str:
    """As HTML, or empty if there is none. `teaser` is how the feed says that the post begins."""
    if (root := parse_html(page)) is None:
        return ""
    etree.strip_elements(root, *_NEVER, with_tail=False)
    beginning = "".join(teaser.split())[:_TEASER]
    prose = _measure(root)[0]
    marked = [one for one in root.iter("div", "section", "article", "main") if _is_marked(one)]
    known = [one for one in marked if beginning and beginning in _letters(one)]
    _remove_furniture(root, prose, marked, {above for one in known[:1] for above in _lineage(one)})
    if (body := _choose(root, marked, known)) is None:
        return ""
    for headline in body.findall("h1")[:1]:
        headline.clear(keep_tail=True)
    return etree.tostring(body, method="html", encoding="unicode", with_tail=False)


def _names(element: Element) -> str:
    written = " | ".join(element.get(name, "") for name in ("class", "id", "itemprop"))
    return _WORD_BREAK.sub(" ", "|".join(written.split())).lower()


def _is_marked(element: Element) -> bool:
    return bool(_BODY.search(names := _names(element))) and "comment" not in names


def _letters(element: Element) -> str:
    return "".join("".join(element.itertext()).split())


def _lineage(element: Element) -> list[Element]:
    return [element, *element.iterancestors()]


def _measure(root: Element) -> tuple[dict[Element, float], dict[Element, float]]:
    """For each element, the characters in it that are prose, and those that are bare links."""
    prose: dict[Element, float] = defaultdict(float)
    links: dict[Element, float] = defaultdict(float)
    own: dict[Element, list[int]] = defaultdict(lambda: [0, 0])
    for element in reversed(list(root.iter())):
        plain, linked = own.pop(element, (0, 0))
        plain += len((element.text or "").strip())
        parent = element.getparent()
        if element.tag == "a" and element.get("href"):
            plain, linked = 0, plain + linked
            links[element] += prose.pop(element, 0)
        if element.tag in _INLINE:
            own[parent][0] += plain
            own[parent][1] += linked
        elif plain >= _PROSE and 2 * plain > linked:
            prose[element] += plain + linked
        else:
            links[element] += linked
        own[parent][0] += len((element.tail or "").strip())
        prose[parent] += prose[element]
        links[parent] += links[element]
    return prose, links


def _remove_furniture(
    root: Element, prose: dict[Element, float], marked: list[Element], kept: set[Element]
) -> None:
    """A wrapper may be named for the sidebar that it also holds, so the article's are spared."""
    signs = [*root.iter("h1", "main"), *marked]
    wrappers = {above for sign in signs for above in _lineage(sign)}
    for element in list(root.iter()):
        if element in kept or element.tag in _SPARED or not _is_furniture(element):
            continue
        share = prose[element] / (prose[root] or 1)
        if kept or share <= 0.5 or ((marked or share < 1) and element not in wrappers):
            element.clear(keep_tail=True)


def _is_furniture(element: Element) -> bool:
    if element.tag in _AROUND or element.get("role") in _ROLES:
        return True
    if not element.attrib or element.tag in _INLINE:
        return False
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        return True
    names = [
        name
        for name in _names(element).split("|")
        if not name.startswith(("tag ", "category ", "has ", "with "))
    ]
    return any(map(_FURNITURE.search, names))


def _choose(root: Element, marked: list[Element], known: list[Element]) -> Element | None:
    prose, links = _measure(root)

    def merit(element: Element) -> float:
        return prose[element] - 2 * links[element]

    def depth(element: Element) -> int:
        return len(_lineage(element))

    marked = [one for one in marked if root in _lineage(one) and (len(one) or one.text)]
    if known := [one for one in known if one in marked]:
        most = max(map(prose.__getitem__, known))
        return max((one for one in known if prose[one] >= 0.8 * most), key=depth)
    blocks = [one for one in root.iter() if one.tag not in _INLINE and one.tag != "p"]
    best = max(map(merit, blocks))
    if whole := [one for one in marked if prose[one] >= 0.7 * best]:
        most = max(map(prose.__getitem__, whole))
        return max((one for one in whole if prose[one] >= 0.8 * most), key=depth)
    # A post too short to be found by its prose.
    if len(articles := root.findall(".//article")) == 1 and prose[articles[0]] >= 0.7 * best:
        return articles[0]
    if best <= 0:
        return next(iter(marked or root.findall(".//article") or root.findall(".//main")), None)
    return max((one for one in blocks if merit(one) >= 0.9 * best), key=depth)
