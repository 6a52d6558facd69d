"""Searching a collection, and the networks and tables that are made from it."""

import io

import pyarrow.parquet as pq
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from issuecrawler.accounts import tokens
from network.archive.models import SavedNetwork
from network.blogs import operations, search
from network.blogs.models import Blog, Post
from network.datasets.models import Dataset
from tests.blogosphere import post, publish

ANN, BO, CY = "http://s.org/ann", "http://s.org/bo", "http://c.org"
TABLE = f"url,blog_tags,camp\n{ANN},,left\n{BO},REMOVE,right\n{CY},,left\n"
RECIPE = {"title": "N", "kind": "anchor", "level": "actor", "weight": "links"}


@pytest.fixture
def study(collect, web):
    anns = [
        post(ANN, 1, f"{BO}/2020/1", f"{ANN}/about")._replace(title="Tidal <b>barrage</b>"),
        post(ANN, 40, CY, "http://n.org/x")._replace(title="=barrage, tidal", author="Guest"),
    ]
    publish(web, ANN, anns)
    publish(web, BO, [post(BO, 1, CY)])
    publish(web, CY, [post(CY, 2, f"{BO}/2020/1", BO)])
    return collect(TABLE)


def edges(network):
    return {(e["source"], e["target"]): e["weight"] for e in network.result.edges.to_pylist()}


@pytest.fixture
def cut_blogs(study, client, work):
    def cut_blogs(**choices):
        form = client.post(f"/blogs/{study.pk}/cut/").url
        client.post(form, RECIPE | {"datasets": form.split("/")[2]} | choices)
        work()
        return SavedNetwork.objects.last()

    return cut_blogs


def test_link_networks_are_cut_by_the_datasets_recipes(cut_blogs):
    known = {("s.org/ann", "s.org/bo"): 1, ("s.org/ann", "c.org"): 1, ("c.org", "s.org/bo"): 2}
    skip = {
        "filter_column": "blog_tags",
        "filter_test": "does not contain",
        "filter_value": "remove",
    }

    assert edges(cut_blogs()) == known | {("s.org/bo", "c.org"): 1, ("s.org/ann", "n.org"): 1}
    assert edges(cut_blogs(only_declared="on", **skip)) == known
    assert edges(cut_blogs(weight="pages"))["c.org", "s.org/bo"] == 1
    last = cut_blogs(series="month")
    assert [run.period for run in last.series.runs] == ["Jan 2020", "Feb 2020"]
    assert set(edges(last)) == {("s.org/ann", "c.org"), ("s.org/ann", "n.org")}
    assert dict(last.result.actor("s.org/ann")["tags"]) == {"camp": "left", "level": "0"}
    assert Dataset.objects.count() == 1


def test_an_edges_evidence_is_its_posts_as_they_were_when_it_was_cut(
    cut_blogs, collect, web, client
):
    network = cut_blogs()
    publish(web, ANN, [post(ANN, 1, "http://other.org")._replace(title="Rewritten")])
    collect()

    shown = client.get(f"/networks/{network.pk}/edge/?source=s.org/ann&target=s.org/bo").text

    assert (
        f'href="{ANN}/2020/1"' in shown
        and "Tidal &lt;b&gt;" not in shown
        and "Tidal barrage" in shown
    )
    assert ("s.org/ann", "s.org/bo") not in edges(cut_blogs())


def test_a_new_tag_counts_in_the_next_cut(cut_blogs, client):
    skip = {"filter_column": "blog_tags", "filter_test": "is", "filter_value": "mine"}
    assert edges(cut_blogs(**skip)) == {}

    client.post(Blog.objects.get(name="c.org").get_absolute_url(), {"tags": "mine"})

    assert edges(cut_blogs(**skip)) == {("c.org", "s.org/bo"): 2}


@pytest.mark.parametrize("common", [1, 1000])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "ann/2020/40 c.org/2020/2 bo/2020/1 ann/2020/1"),
        ("words=BARRAGE+tidal", "ann/2020/40 ann/2020/1"),
        ('words="tidal+barrage"', "ann/2020/1"),
        ("words=tidal/barrage", "ann/2020/1"),
        ("words=barrage&author=guest", "ann/2020/40"),
        ("words=first&blog=c.org", "c.org/2020/2"),
        ("since=2020-01-03&until=2020-01-03", "c.org/2020/2"),
        ('words=NOT+"+*+(+a:b', ""),
        ("words=%00", ""),
    ],
)
def test_posts_are_found_by_blog_author_date_and_words(
    study, client, monkeypatch, query, expected, common
):
    monkeypatch.setattr(search, "COMMON", common)
    monkeypatch.setattr(search, "MANY_AUTHORS", common)

    found = client.get(f"/blogs/{study.pk}/posts/?{query}").context["posts"]

    assert sorted(one.url[7:].removeprefix("s.org/") for one in found) == sorted(expected.split())
    assert [one.dated for one in found] == sorted((one.dated for one in found), reverse=True)


def test_the_most_cited_posts_and_sites(study, client):
    sites, posts = (
        client.get(f"/blogs/{study.pk}/cited/{what}").context["rows"] for what in ("", "posts/")
    )

    assert [(row["actor"], row["blogs"], row["links"]) for row in sites] == [
        ("s.org/bo", 2, 3),
        ("c.org", 2, 2),
        ("n.org", 1, 1),
    ]
    assert [(row["post"].url, row["blogs"]) for row in posts] == [(f"{BO}/2020/1", 2)]


def test_tables_are_exported_and_stay_text_in_a_spreadsheet(study, client):
    def download(name):
        return client.get(f"/blogs/{study.pk}/export/{name}").getvalue()

    sizes = {
        name: len(pq.read_table(io.BytesIO(download(f"{name}.parquet"))))
        for name in ("blogs", "authors", "posts", "links")
    }

    assert sizes == {"blogs": 3, "authors": 4, "posts": 4, "links": 7}
    assert b'"\'=barrage, tidal"' in download("posts.csv")
    assert b"blog_tags" in download("blogs.csv").splitlines()[0]


def test_a_keyword_network_is_a_cluster_map_whose_edges_open_onto_posts(study, client, work):
    choices = {
        "title": "W",
        "size": 9,
        "least_posts": 2,
        "neighbours": 0,
        "skip_tag": "remove",
        "exclude": "first",
    }
    client.post(f"/blogs/{study.pk}/words/", choices)
    work()

    network = SavedNetwork.objects.get()
    assert edges(network) == {("barrage", "tidal"): 2}
    assert "Cluster map" in client.get(network.get_absolute_url()).text
    assert "from 3 posts" in client.get(f"/networks/{network.pk}/details/").text
    assert "Guest" in client.get(f"/networks/{network.pk}/edge/?source=barrage&target=tidal").text
    for address in (
        "network.xml",
        "network.gexf",
        "tables/actors/",
        "actor/?name=tidal",
        "actor/?name=b.org",
        "curation/",
        "publish/",
    ):
        assert client.get(f"/networks/{network.pk}/{address}").status_code == 200


def test_the_api_goes_from_addresses_to_a_network(client, user, work, web):
    publish(web, ANN, [post(ANN, 1, CY)])
    publish(web, CY, [post(CY, 1, ANN)])
    headers = {"Authorization": f"Bearer {tokens.issue(user, 'Test')}"}

    def call(path, data=None):
        send = client.get if data is None else client.post
        answer = send(f"/api/{path}", data, content_type="application/json", headers=headers)
        assert answer.status_code < 300, answer.text
        work()
        return answer.json()

    path = f"blogs/{call('blogs', {'title': 'T', 'addresses': [ANN]})['id']}"
    assert call(f"{path}/cited/candidates")[0]["actor"] == "c.org"
    call(path, {"levels": 1})

    assert [(b["name"], b["feeds"][0]["gaps"]) for b in call(f"{path}/blogs")["items"]] == [
        ("s.org/ann", []),
        ("c.org", []),
    ]
    assert call(f"{path}/posts?blog=c.org")[0]["links"] == [
        {"url": ANN, "text": "this", "kind": "anchor"}
    ]
    job = call("cuts", {"datasets": [call(f"{path}/dataset", {})["id"]]})
    assert len(edges(SavedNetwork.objects.get(pk=call(f"jobs/{job['id']}")["network"]))) == 2


def test_lists_make_no_more_queries_as_they_grow(study, collect, web, client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for name in ("", "blogs/", "posts/", "coverage/", "cited/posts/"):
                assert client.get(f"/blogs/{study.pk}/{name}").status_code == 200
        return len(captured)

    before = queries()
    for n in range(5):
        publish(web, f"http://b{n}.org", [post(f"http://b{n}.org", 1, f"{ANN}/2020/1")])
    collect(" ".join(f"http://b{n}.org" for n in range(5)))

    assert queries() == before


def test_a_deleted_collections_posts_are_swept_away_and_its_networks_stay(study, cut_blogs, client):
    network = cut_blogs()

    client.post(f"/blogs/{study.pk}/delete/")
    operations.sweep()

    assert not Post.objects.exists() and not search.Search("barrage").hits(9)
    assert (
        "Tidal barrage"
        in client.get(f"/networks/{network.pk}/edge/?source=s.org/ann&target=s.org/bo").text
    )
