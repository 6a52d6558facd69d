import csv
from collections import Counter

import pytest

from tests.blogosphere import Blogosphere
from tests.installation import until


def table(installation, name):
    installation.run("blogs", "export", "Study", name, "-o", "out.csv")
    return list(csv.DictReader((installation.folder / "out.csv").open(encoding="utf-8-sig")))


@pytest.mark.parametrize("kills", [(), (12, 45, 90)], ids=["undisturbed", "killed three times"])
def test_a_snowball_finds_exactly_the_known_blogs_posts_and_links(installation, web, kills):
    sphere = Blogosphere(web)
    command, levels = (
        ["blogs", "collect", "Study", sphere.homes[0], "--levels", 3],
        sphere.levels(3),
    )
    for requests in kills:
        process = installation.start(*command, "--delay", 0.02)
        until(lambda requests=requests: len(web.log) > requests)
        process.kill()
        assert process.wait() == -9

    said = installation.run(*command)

    assert set(levels.values()) == {0, 1, 2, 3} and 15 < len(levels) < len(sphere.homes)
    assert f"Study: {len(levels)} blogs" in said and "missing" not in said
    blogs = table(installation, "blogs")
    assert {row["blog"]: int(row["level"]) for row in blogs} == levels
    assert all(levels[row["led_by"]] == int(row["level"]) - 1 for row in blogs[1:])
    posts = sorted(one.url for name in levels for one in sphere.posts[f"http://{name}"])
    assert sorted(row["post_url"] for row in table(installation, "posts")) == posts
    links = [(row["post_url"], row["target"].rstrip("/")) for row in table(installation, "links")]
    assert sorted(links) == sphere.links(levels)
    if not kills:
        # Only a summary's page that also led to its blog is read twice.
        assert not [
            url for url, n in Counter(web.fetched()).items() if n > 1 and "/2020/" not in url
        ]

    installation.run("blogs", "network", "Study", "--only-declared", "-o", "edges.csv")
    edges = Counter((sphere.actor(source), sphere.actor(target)) for source, target in links)
    assert (installation.folder / "edges.csv").read_text().split()[1:] == [
        f"{source},{target},Directed,{n}"
        for (source, target), n in sorted(edges.items())
        if target in levels
    ]


def test_the_demo_needs_no_web_and_gives_a_keyword_map(installation, web):
    assert "29 blogs" in installation.run("blogs", "demo", "Study")
    installation.run("blogs", "words", "Study", "--exclude", "barrage", "-o", "words.csv")

    edges = (installation.folder / "words.csv").read_text()
    assert "curlew" in edges and "barrage" not in edges and "Undirected" in edges
    assert "Study: 29 blogs" in installation.run("blogs", "list")
    assert web.log == []


def test_what_cannot_be_done_says_why(installation, web):
    web.pages["a.org"] = "<p>No feed"

    assert "it names no feed" in installation.run("blogs", "collect", "A", "http://a.org", status=2)
    assert "no links yet" in installation.run("blogs", "network", "A", status=2)
    assert "no blog collection called" in installation.run("blogs", "network", "B", status=2)
    assert "0 to 5 levels" in installation.run("blogs", "collect", "A", "--levels", 9, status=2)
