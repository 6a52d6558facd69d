import ast
import re

from network.web.robots import Robots

STRINGS = r'((?:"(?:[^"\\]|\\.)*"\s*)+)'


def joined(strings):
    pieces = re.findall(r'"(?:[^"\\]|\\.)*"', strings)
    return b"".join(
        ast.literal_eval("b" + piece.encode().decode("ascii", "backslashreplace"))
        for piece in pieces
    )


def test_the_standard_cases_of_googles_suite(shared_data):
    wrong, tried = [], 0
    for path in sorted((shared_data / "conformance-robots").glob("*.textproto")):
        for block in re.split(r"robotstxt:\s*", path.read_text())[1:]:
            rules = joined(re.match(STRINGS, block)[1])
            for case in block.split("testurl:")[1:]:
                url, agent = (joined(s).decode() for s in re.findall(STRINGS, case)[:2])
                if "GOOGLE_SPECIFIC" in case or not re.fullmatch(r"[\w-]+", agent) or not url:
                    continue
                tried += 1
                if Robots(rules, agent).allows(url) != ("DISALLOWED" not in case):
                    wrong.append((path.stem, rules, agent, url))
    assert tried > 100
    # Google compares these unescaped as they stand. RFC 9309, section 2.2.2, has them match.
    assert [(file, url[-3:]) for file, _, _, url in wrong] == [
        ("non-ascii-paths", end) for end in ("r/ツ", "r/ツ", "baz")
    ]


def test_a_group_for_part_of_our_name_is_not_ours():
    rules = b"User-agent: crawler\nUser-agent: Issue\nAllow: /\n\nUser-agent: *\nDisallow: /"

    assert not Robots(rules).allows("http://a.org/x")
