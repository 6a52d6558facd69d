"""Collecting, against feeds on the loopback web."""

import json
from collections import Counter
from datetime import date, timedelta

import pytest
from django.utils import timezone

from network.blogs import coverage, operations
from network.blogs.models import Blog, Collection, Feed, Lead, Post
from network.formats.blog_lists import read_seeds
from tests.blogosphere import KINDS, atom, item, page, post, publish, rss
from tests.loopback import redirect

A = "http://a.org"


def posts(first, last, home=A):
    return [post(home, number) for number in range(last, first - 1, -1)]


def titles():
    return sorted(Post.objects.values_list("title", flat=True))


def blogs():
    return dict(Blog.objects.values_list("name", "level"))


def links():
    return sorted(url for one in Post.objects.all() for url, *_ in json.loads(one.links))


def test_a_feed_is_found_from_any_page_and_nothing_is_asked_twice(collect, web):
    publish(web, A, posts(1, 2), "paged")
    web.pages["n.org"] = "<p>No feed"

    collect(f"{A}/2020/1 {A}/index.xml http://n.org")
    collect("http://n.org")

    assert (blogs(), titles(), Feed.objects.count()) == ({"a.org": 0}, ["Post 1", "Post 2"], 1)
    assert Counter(web.fetched()) == {"a.org/2020/1": 1, "n.org": 1, "a.org/index.xml": 2}
    assert Lead.objects.get(host="n.org").detail == "it names no feed"


def test_a_failure_that_may_pass_is_not_remembered_as_no_feed(collect, web):
    web.pages["a.org"] = 500, {}, ""
    assert collect(A).summary["without_feed"] == 1
    publish(web, A, posts(1, 1))

    assert collect().summary["blogs"] == 1


@pytest.mark.parametrize(
    ("given", "feed", "site", "post_at", "name"),
    [
        pytest.param("s.org/ann/2020/1", "s.org/ann/rss", "http://s.org/ann/", "s.org/ann", "s.org/ann", id="its site link"),
        pytest.param("s.org/x", "s.org/rss", "http://other.org/", "s.org", "s.org", id="a site link on another host"),
        pytest.param("s.org/ann", "s.org/ann/rss", "", "s.org/ann", "s.org/ann", id="no site link"),
        pytest.param("s.org/ann", "s.org/ann/rss", "http://s.org/", "s.org/ann", "s.org/ann", id="the host as every blog's site"),
        pytest.param("feeds.c.net/ann", "feeds.c.net/ann", "http://a.org/blog", "a.org/blog", "a.org/blog", id="a feed service"),
        pytest.param("medium.com/@ann", "medium.com/feed/@ann", "http://medium.com/@ann?source=rss-1", "medium.com/@ann", "medium.com/@ann", id="an account"),
    ],
)  # fmt: skip
def test_the_prefix_under_which_a_blog_is_declared(collect, web, given, feed, site, post_at, name):
    web.pages[given] = page(f"http://{feed}")
    web.pages[feed] = rss(site, posts(1, 3, f"http://{post_at}"))

    collect(f"http://{given}")

    assert blogs() == {name: 0}


def test_two_feed_addresses_that_redirect_to_one_are_fetched_and_counted_once(collect, web):
    web.pages |= {
        "b.org/rss": redirect(f"{A}/rss", 301),
        "c.org/rss": redirect(f"{A}/rss"),
        "a.org/rss": rss(A, posts(1, 3)),
    }

    collect("http://b.org/rss http://c.org/rss")
    assert (web.fetched("a.org"), len(titles())) == (["a.org/rss"], 3)
    collect()

    assert (web.fetched("a.org"), Feed.objects.count()) == (["a.org/rss"] * 2, 1)


def test_a_blogs_rss_and_atom_give_its_posts_once(collect, web):
    web.pages |= {"a.org/rss": rss(A, posts(1, 3)), "a.org/atom": atom(A, posts(1, 4))}

    collect(f"{A}/rss {A}/atom")
    collect()

    assert (len(titles()), Feed.objects.count(), Blog.objects.get().posts) == (4, 2, 4)


def written(title, link="", guid="", day=1, text="Text"):
    parts = {
        "title": title,
        "link": link and A + link,
        "guid": guid,
        "pubDate": f"2020-01-{day:02}",
        "content:encoded": text,
    }
    return (
        "<item>"
        + "".join(f"<{tag}>{value}</{tag}>" for tag, value in parts.items() if value)
        + "</item>"
    )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        pytest.param([written("A", "/1")], [written("A", "/1", day=2)], "A", id="no guid and a new date"),
        pytest.param([written("A")], [written("A", day=2)], "A", id="no guid, no link and a new date"),
        pytest.param([written("A", "/1", "g"), written("B", "/2", "g")], [written("A", "/3", "g")], "A A B", id="one guid on several links"),
        pytest.param([written("A", "/1", "g")], [written("B", "/2", "g", 2, "Other")], "A B", id="a guid that is used again"),
        pytest.param([written("A", "/1", "g")], [written("B", "/1", "g", 2, "Other")], "B", id="edited"),
        pytest.param([written("A", "/1", "g")], [written("B", "/b", "g")], "B", id="a new address"),
        pytest.param([written("A", "/1", "g")], [written("A", "/1/?utm_source=x", "h")], "A", id="a new guid"),
        pytest.param([written("A", "/"), written("B", "/")], [written("C", "/"), written("A", "/")], "A B C", id="all link to the home"),
        pytest.param([written("A", "/d#1")], [written("B", "/d#2"), written("A", "/d#1")], "A B", id="a day's page"),
        pytest.param([written("A", "/1")] * 2, [], "A", id="listed twice"),
    ],
)  # fmt: skip
def test_which_entries_are_one_post(collect, web, first, second, expected):
    for items in (first, second):
        web.pages["a.org/rss"] = rss(A, items)
        collect(f"{A}/rss")

    assert titles() == expected.split()


def test_an_edit_changes_the_links_and_keeps_the_dates(collect, web):
    web.pages["a.org/rss"] = rss(A, [post(A, 1, "http://b.org/")])
    collect(f"{A}/rss")
    before = Post.objects.get()
    web.pages["a.org/rss"] = rss(
        A, [post(A, 1, "http://c.org/")._replace(published=timezone.now(), author="Bo")]
    )
    collect()

    after = Post.objects.get()
    assert (links(), after.author.name) == (["http://c.org/"], "Bo")
    assert (after.published, after.first_seen) == (before.published, before.first_seen)


def test_a_link_blogs_address_is_its_link_and_is_not_fetched(collect, web):
    web.pages["a.org/rss"] = rss(
        A, ["<item><link>http://b.org/x</link><description>Good.</description></item>"]
    )

    collect(f"{A}/rss")

    assert (links(), web.fetched("b.org")) == (["http://b.org/x"], [])


def test_a_summary_whose_page_cannot_be_read_stays_and_is_counted(collect, web):
    publish(web, A, [post(A, n, f"http://b.org/{n}") for n in (1, 2, 3)], "summaries")
    del web.pages["a.org/2020/1"]
    web.pages["a.org/2020/2"] = redirect(A)

    collection = collect(A)

    assert links() == ["http://b.org/3"]
    assert collection.remarks == ["For 2 posts, only a summary could be had."]
    assert sorted(Post.objects.values_list("detail", flat=True)) == [
        "",
        "it redirects to a.org",
        "missing: HTTP status 404",
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_backfill_reads_back_to_the_chosen_date_and_further_when_that_changes(collect, web, kind):
    publish(web, A, posts(1, 20), kind)

    collection = collect(A, since=date(2020, 1, 12), until=date(2020, 1, 15))
    assert titles() == [f"Post {n}" for n in (11, 12, 13, 14)]
    assert len([path for path in web.fetched() if "?" in path]) == 2
    assert collection.remarks == []

    assert collect(since=None, until=None).remarks == []
    assert len(titles()) == 20


@pytest.mark.parametrize("is_paged", [True, False])
def test_a_gap_is_recorded_backfill_is_tried_and_polling_is_faster(collect, web, is_paged):
    web.pages["a.org/rss"] = rss(
        A, posts(1, 20), '<complete xmlns="http://purl.org/syndication/history/1.0"/>'
    )
    collect(f"{A}/rss")
    before = Feed.objects.get()
    web.pages["a.org/rss"] = rss(A, posts(31, 50), '<atom:link rel="next" href="/2"/>' * is_paged)
    web.pages["a.org/2"] = rss(A, posts(11, 30), '<atom:link rel="next" href="/3"/>')

    collection, feed = collect(), Feed.objects.get()

    assert (before.has_gaps, feed.has_gaps, len(titles())) == (
        False,
        not is_paged,
        50 if is_paged else 40,
    )
    assert feed.history.interval <= before.history.interval / 2
    assert "a.org/3" not in web.fetched()
    months = coverage.months(collection, feed.blog, [feed], 2020)
    assert [month.state for month in months[:3]] == ["whole" if is_paged else "gap"] * 2 + ["whole"]
    assert [month.posts for month in months[:3]] == [30 if is_paged else 20, 20, 0]


def test_a_server_that_ignores_the_page_number_is_asked_once_more(collect, web):
    web.pages["a.org/feed"] = web.pages["a.org/feed?paged=2"] = rss(A, posts(1, 3))

    assert collect(f"{A}/feed").remarks == ["Posts may be missing for 1 blog."]
    assert len(web.asked()) == 2


def test_requests_are_conditional_and_an_etag_that_lies_is_caught(collect, web):
    listed = posts(1, 3)
    web.pages["a.org/rss"] = lambda asked: (
        (304, {}, "") if asked.headers["If-None-Match"] == '"1"' else rss(A, listed, ETag='"1"')
    )
    collect(f"{A}/rss")
    listed.insert(0, post(A, 4))

    counts = [collect().summary["posts"] for _ in range(6)]

    assert counts == [3, 3, 3, 3, 4, 4]
    assert ["If-None-Match" in one.headers for one in web.asked()] == [
        False,
        *[True] * 4,
        False,
        False,
    ]


def test_moved_failing_dead_and_doubled_feeds_are_shown(collect, web, client):
    for host in "abcde":
        web.pages[f"{host}.org/rss"] = rss(f"http://{host}.org", posts(1, 1, f"http://{host}.org"))
    collect(" ".join(f"http://{host}.org/rss" for host in "abcde"))
    web.pages |= {
        "a.org/new": web.pages["a.org/rss"],
        "a.org/rss": redirect("/new", 301),
        "b.org/rss": (410, {}, ""),
    }
    web.pages |= {"c.org/rss": "<html>Oops", "d.org/rss": redirect("http://e.org/rss", 301)}

    collection = collect()

    assert dict(Feed.objects.values_list("url", "state")) == {
        f"{A}/new": "moved",
        "http://b.org/rss": "dead",
        "http://c.org/rss": "failing",
        "http://d.org/rss": "double",
        "http://e.org/rss": "active",
    }
    shown = client.get(f"/blogs/{collection.pk}/blogs/?show=dead").text
    assert "HTTP status 410" in shown and "c.org" not in shown and len(titles()) == 5


def test_following_polls_each_blog_at_its_own_pace(collect, web, work, user):
    now = timezone.now()
    for host, hours in (("a.org", 1), ("b.org", 500)):
        own = [
            one._replace(published=now - timedelta(hours=hours * n))
            for n, one in enumerate(posts(1, 9, f"http://{host}"))
        ]
        web.pages[f"{host}/rss"] = rss(f"http://{host}", own)
    collect(f"{A}/rss http://b.org/rss", is_followed=True)
    quick, slow = Feed.objects.order_by("url")
    assert quick.due < now + timedelta(hours=1) < now + timedelta(days=2) < slow.due
    operations.launch_rounds()
    assert Collection.objects.get().job.kind == "collect"

    web.log.clear()
    Feed.objects.filter(pk=quick.pk).update(due=now)
    Collection.objects.update(next_round=now)
    operations.launch_rounds()
    operations.launch_rounds()
    work()

    assert (web.fetched(), user.jobs.count()) == (["a.org/rss"], 1)
    Collection.objects.update(next_round=now)
    type(user).objects.update(level=1)
    operations.launch_rounds()
    assert user.jobs.get().state == "done"


@pytest.fixture
def cited(web):
    """`a` and `b` cite `x`. `y` and `z` have one citation each, and `z` leads on to `far`."""
    for name, targets in {"a": "x y", "b": "x z", "x": "", "y": "", "z": "far", "far": ""}.items():
        urls = [f"http://{target}.org/" for target in targets.split()]
        publish(
            web,
            f"http://{name}.org",
            [post(f"http://{name}.org", 1, *urls, "http://x.com/alice", f"{A}/r.pdf")],
        )


def test_a_ceiling_takes_the_most_cited_first(collect, cited, web):
    collection = collect(f"{A} http://b.org", levels=3, max_blogs=4)

    assert blogs() == {"a.org": 0, "b.org": 0, "x.org": 1, "y.org": 1}
    assert "stopped at its ceiling of 4 blogs" in collection.remarks[0]
    assert (
        not web.fetched("z.org") and not web.fetched("x.com") and "a.org/r.pdf" not in web.fetched()
    )


def test_candidates_are_ranked_and_chosen_by_hand(collect, cited, client, work):
    url = collect(f"{A} http://b.org").get_absolute_url()
    rows = client.get(f"{url}candidates/").context["rows"]
    assert [(row["actor"], row["blogs"]) for row in rows] == [
        ("x.com/alice", 2),
        ("x.org", 2),
        ("y.org", 1),
        ("z.org", 1),
    ]

    client.post(f"{url}collect/", {"actor": "z.org"})
    work()

    assert list(Blog.objects.filter(level=1).values_list("name", "led_by")) == [("z.org", "b.org")]
    assert len(blogs()) == 3


def test_a_removed_blog_stays_out_until_it_is_given_again(collect, cited, client, work):
    collect(f"{A} http://b.org", levels=1)
    client.post(Blog.objects.get(name="z.org").get_absolute_url(), {"remove": 1})
    work()

    assert collect(levels=2).summary["blogs"] == 4 == Post.objects.count()
    assert collect("http://z.org", levels=0).summary["posts"] == 5


def test_a_blog_inside_anothers_prefix_and_one_that_has_moved_are_found(collect, web):
    publish(
        web,
        A,
        [
            post(
                A,
                1,
                "http://s.org/",
                "http://s.org/ann/2020/1",
                "http://old.org/2020/1",
                "http://bit.ly/x",
            )
        ],
    )
    for home in ("http://s.org", "http://s.org/ann", "http://new.org", "http://far.org"):
        publish(web, home, posts(1, 1, home))
    web.pages |= {
        "old.org/2020/1": redirect("http://new.org/2020/1", 301),
        "bit.ly/x": redirect("http://far.org/"),
    }

    collect(A, levels=1)

    assert dict(Blog.objects.values_list("name", "aliases")) == {
        "a.org": [], "s.org": [], "s.org/ann": [], "new.org": ["old.org"], "far.org": []
    }  # fmt: skip


def test_a_snowball_gives_up_on_a_host_without_blogs(collect, web):
    web.pages["a.org/rss"] = rss(A, [item(post(A, 1, *(f"http://n.org/{n}" for n in range(150))))])

    collect(f"{A}/rss", levels=1)
    collect()

    assert len(web.fetched("n.org")) == 100


def test_a_collection_starts_from_a_networks_actors(collect, web, save, client, work):
    from tests.networks import WORKED_EXAMPLE, result_of

    publish(web, "http://p.org", posts(1, 1, "http://p.org"))
    network = save(result_of(WORKED_EXAMPLE, "a.org b.org c.org"))

    client.post("/blogs/new/", {"title": "T", "network": network.pk, "levels": 0, "max_blogs": 9})
    work()

    assert blogs() == {"p.org": 0}


def test_opml_goes_out_and_comes_back(collect, web, client):
    web.pages["s.org/rss?a=1&b=2"] = rss("http://s.org/ann", posts(1, 1, "http://s.org/ann"))
    url = collect(
        '<opml><outline text="Left"><outline text="A & B" xmlUrl="http://s.org/rss?a=1&b=2"/>'
    ).get_absolute_url()

    (seed,) = read_seeds(client.get(f"{url}export/blogs.opml").getvalue().decode(), "x").found

    assert (seed.address.url, *seed[1:]) == (
        "http://s.org/rss?a=1&b=2",
        "http://s.org/ann",
        "A & B",
        {"folder": "Left"},
    )
