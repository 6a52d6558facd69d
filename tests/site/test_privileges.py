"""Every address, as each level, as another user and signed out: the pages, and the API."""

import re
from datetime import date
from typing import NamedTuple

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve

from issuecrawler.accounts import first_start, tokens
from issuecrawler.accounts.models import Invitation, Level, Token, User
from issuecrawler.api.base import api
from network.blogs.models import Blog, Post
from network.crawls import launching, scheduling
from network.crawls.models import Draft
from network.crawls.schedule_form import usual_values
from network.datasets.models import Dataset
from network.method.addresses import parse
from network.method.settings import Settings
from network.public import publishing
from tests.blogosphere import post, publish
from tests.networks import WORKED_EXAMPLE, result_of

ANYBODY = 0
MAP_MAKER, CARTOGRAPHER, PUBLISHER, ADMINISTRATOR = Level
OWNER, ADMINISTRATORS, ALL = "its owner", "its owner and administrators", "whoever has the level"


class Rule(NamedTuple):
    request: str
    least: int
    whose: str = ALL
    data: dict | None = None


def rules(least, whose, *requests):
    return [
        Rule(r, least, whose) if isinstance(r, str) else Rule(r[0], least, whose, r[1])
        for r in requests
    ]


READINGS = [
    "",
    "map.svg",
    "print/",
    "network.xml",
    "tables/actors/",
    "actor/?name=p.org",
    "edge/?source=p.org&target=q.org",
]
STARTS = ["a.org", "b.org"]
BLOGS = {"title": "Blogs", "addresses": STARTS}
RULES = [
    *rules(
        ANYBODY, ALL,
        "GET /health", "GET /sign-in/", "POST /sign-out/", "GET /issue-network.xsd", "GET /join/{invitation.secret}/",
        "GET /password/", "GET /password/MQ/a-token/", "GET /atlas/", "GET /archive/", "GET /archive/actors/?urls=p.org",
        *(f"GET /archive/{{public}}/{page}" for page in (*READINGS, "method/")),
        "GET /api/docs", "GET /api/openapi.json", "GET /api/archive", "GET /api/archive/{public}/export/csv",
    ),
    *rules(
        MAP_MAKER, ALL,
        "GET /", "GET /account/", "POST /account/password/", "POST /account/mail/", "POST /account/tokens/",
        "POST /example/", "GET /lobby/", "GET /networks/", "GET /networks/upload/", "GET /networks/public/", "GET /series/",
        ("POST /api/harvest", {"text": "a.org"}), ("POST /api/crawls", {"starts": STARTS}), "GET /api/jobs",
        "GET /api/networks", "UPLOAD /api/networks", "GET /api/schedules",
    ),
    *rules(
        MAP_MAKER, OWNER,
        "POST /account/tokens/{token}/revoke/", "GET /drafts/{draft}/", "POST /drafts/{draft}/remove/",
        "GET /drafts/{draft}/launch/", "GET /jobs/{job}/", "POST /jobs/{job}/resume/", "POST /jobs/{job}/discard/",
        *(f"GET /networks/{{network}}/{page}" for page in (*READINGS, "details/", "delete/", "publish/")),
        ("POST /networks/{network}/tune/", {"authority": 3}), "POST /networks/{network}/crawl-again/",
        "GET /networks/compare/?network={network}&network={run}", "GET /series/{series}/", "GET /series/{series}/delete/",
        "GET /api/jobs/{job}", "GET /api/networks/{network}", ("PATCH /api/networks/{network}", {"threshold": 3}),
        "DELETE /api/networks/{network}", "GET /api/networks/{network}/export/svg", "GET /api/schedules/{schedule}",
        "DELETE /api/schedules/{schedule}", "GET /api/series/{series}/export/csv",
    ),
    *rules(
        MAP_MAKER, ADMINISTRATORS,
        "POST /jobs/{job}/cancel/", "POST /api/jobs/{job}/cancel", "GET /archive/{public}/withdraw/",
        "POST /archive/{public}/atlas/remove/",
    ),
    *rules(CARTOGRAPHER, ALL, ("POST /api/crawls", {"starts": STARTS, "depth": 1})),
    *rules(
        CARTOGRAPHER, OWNER,
        ("POST /crawls/{crawl}/try-again/", {"how": "by site"}), "GET /networks/{network}/curation/",
        ("POST /networks/{network}/curation/decide/", {"do": "remove", "actor": "p.org"}),
        "POST /networks/{network}/curation/undo/", "GET /networks/{network}/schedule/", "GET /schedules/{schedule}/",
        "POST /schedules/{schedule}/pause/", "POST /schedules/{schedule}/run/",
        ("POST /api/schedules", {"network": "{network}"}), ("PATCH /api/schedules/{schedule}", {"is_paused": True}),
        "POST /api/schedules/{schedule}/run",
    ),
    *rules(MAP_MAKER, ALL, "GET /datasets/", "GET /api/datasets", "UPLOAD /api/datasets"),
    *rules(
        MAP_MAKER, OWNER,
        *(f"GET /datasets/{{dataset}}/{page}" for page in ("", "cut/", "past/", "delete/")),
        *(f"GET /networks/{{cut}}/{page}" for page in ("ledger/", "candidates/", "links.csv")),
        *(f"GET /api/networks/{{cut}}/{page}" for page in ("ledger", "trace?address=a.org", "rows/links")),
        "GET /api/datasets/{dataset}", "DELETE /api/datasets/{dataset}", "UPLOAD /api/datasets/{dataset}/metadata",
        ("POST /api/datasets/{dataset}/crawl", {"starts": STARTS}), ("POST /api/cuts", {"datasets": "{dataset}"}),
        "POST /api/jobs/{job}/resume",
    ),
    *rules(
        MAP_MAKER, ALL,
        "GET /blogs/", "GET /blogs/new/", "POST /blogs/example/", "POST /datasets/example/", "GET /api/blogs", ("POST /api/blogs", BLOGS),
    ),
    *rules(CARTOGRAPHER, ALL, ("POST /api/blogs", BLOGS | {"levels": 1}), ("POST /api/blogs", BLOGS | {"is_followed": True})),
    *rules(
        MAP_MAKER, OWNER,
        *(f"GET /blogs/{{blogs}}/{page}" for page in ("", "settings/", "words/", "export/posts.csv", "delete/", "blogs/", "blog/{blog}/")),
        *(f"GET /blogs/{{blogs}}/{page}" for page in ("without-feed/", "coverage/", "posts/", "posts/{post}/", "cited/", "cited/posts/", "candidates/")),
        *(f"GET /api/blogs/{{blogs}}{page}" for page in ("", "/blogs", "/posts", "/cited/sites", "/export/blogs/opml")),
        "POST /blogs/{blogs}/collect/", "POST /blogs/{blogs}/cut/", ("POST /api/blogs/{blogs}", BLOGS), "DELETE /api/blogs/{blogs}",
        "POST /api/blogs/{blogs}/dataset", ("POST /api/blogs/{blogs}/words", {"size": 9}),
    ),
    *rules(PUBLISHER, OWNER, "POST /archive/{public}/atlas/add/"),
    *rules(
        ADMINISTRATOR, ALL,
        "GET /users/", "GET /users/new/", "GET /users/{user}/", "POST /users/{user}/reset/", "GET /users/{user}/delete/",
        "GET /invitations/", "POST /invitations/{invitation.pk}/revoke/", "GET /jobs/",
    ),
]  # fmt: skip


@pytest.fixture
def things(user, save, request):
    network, run = (save(result_of(WORKED_EXAMPLE, "a.org b.org c.org")) for _ in range(2))
    starts = [parse("http://a.org"), parse("http://b.org")]
    crawl = launching.create(starts, Settings(), owner=user, network=network)
    schedule = scheduling.create(run, owner=user, **usual_values("Series"))
    owned = {
        "network": network,
        "run": run,
        "crawl": crawl,
        "job": crawl.job,
        "draft": Draft.objects.create(owner=user, starts=crawl.starts),
        "user": user,
        "schedule": schedule,
        "series": schedule.series,
        "token": Token.objects.create(owner=user, digest="0"),
        "public": publishing.publish(network, owner=user, title="Public"),
    }
    if not hasattr(request.node, "callspec") or re.search(
        "{dataset}|{cut}|cuts", request.node.name
    ):
        owned["cut"] = request.getfixturevalue("cut")("Source,Target\na.org,b.org")
        owned["dataset"] = Dataset.objects.get()
    if not hasattr(request.node, "callspec") or "{blogs}" in request.node.name:
        publish(
            request.getfixturevalue("web"),
            "http://a.org",
            [post("http://a.org", 1, "http://b.org")],
        )
        owned["blogs"] = request.getfixturevalue("collect")("http://a.org")
        owned |= {"blog": Blog.objects.get(), "post": Post.objects.get()}
    invitation = Invitation.objects.create(title="Class", last_day=date.max)
    return {name: thing.pk for name, thing in owned.items()} | {"invitation": invitation}


def routes(patterns, start=""):
    for one in patterns:
        route = start + str(one.pattern).removeprefix("^" * bool(start))
        yield from routes(one.url_patterns, route) if isinstance(one, URLResolver) else [route]


def test_every_address_and_operation_is_listed(things):
    asked = [rule.request.format(**things).partition("?")[0].split() for rule in RULES]
    listed = {(method.replace("UPLOAD", "POST"), resolve(path).route) for method, path in asked}
    # The first administrator's link has a test of its own, and the API's root answers nothing.
    apart = {"set-up/<str:token>/", "api/"}

    assert set(routes(get_resolver().url_patterns)) == {route for _, route in listed} | apart
    operations = sum(map(len, api.get_openapi_schema()["paths"].values()))
    assert operations == sum(
        r.startswith("api/") and "docs" not in r and "openapi" not in r for _, r in listed
    )


def outcome(client, visitor, method, path, data):
    with transaction.atomic():
        client.logout()
        headers, is_api = {}, path.startswith("/api/")
        if visitor and is_api:
            headers["Authorization"] = f"Bearer {tokens.issue(visitor, 'Test')}"
        elif visitor:
            client.force_login(visitor)
        if method == "UPLOAD":
            file = SimpleUploadedFile(
                "n.csv", b"Source,Target\na,b" if "metadata" not in path else b"Source,x\na,b"
            )
            response = client.post(path, {"file": file}, headers=headers)
        else:
            form = {"content_type": "application/json"} if is_api and data else {}
            response = getattr(client, method.lower())(path, data, headers=headers, **form)
        transaction.set_rollback(True)
    if response.status_code == 401 or "/sign-in/?next=" in response.get("Location", ""):
        return "sign in"
    return "admitted" if response.status_code < 400 else response.status_code


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.request)
def test_who_is_admitted(client, user, things, rule):
    method, path = rule.request.format(**things).split()
    data = {
        k: v.format(**things) if isinstance(v, str) else v for k, v in (rule.data or {}).items()
    } or None

    data = data | {"datasets": [data["datasets"]]} if data and "datasets" in data else data

    assert outcome(client, None, method, path, data) == ("sign in" if rule.least else "admitted")
    for level in Level:
        User.objects.filter(pk=user.pk).update(level=level)
        own = "admitted" if level >= rule.least else 403
        assert outcome(client, user, method, path, data) == own, level
        other = User.objects.create(username=f"other{level}", level=level)
        may = rule.whose == ALL or (rule.whose == ADMINISTRATORS and level == ADMINISTRATOR)
        assert outcome(client, other, method, path, data) == (own if may or own == 403 else 404), (
            level
        )
    if method == "POST" and not path.startswith("/api/"):
        assert outcome(client, user, "GET", path, data) == 405
    User.objects.filter(pk=user.pk).update(is_active=False)
    assert outcome(client, user, method, path, data) == ("sign in" if rule.least else "admitted")


def test_the_first_administrators_link_is_closed_once_there_is_one(client, users):
    assert client.get(f"/set-up/{first_start._token()}/").status_code == 404


def test_what_the_command_line_made_for_nobody_is_the_administrators(client, users, save):
    network = save(result_of(WORKED_EXAMPLE, "a.org b.org"), owner=None, title="From the terminal")

    assert "From the terminal" not in client.get("/networks/").text
    client.force_login(users["administrator"])
    assert "From the terminal" in client.get("/networks/").text
    assert client.get(network.get_absolute_url()).status_code == 200
