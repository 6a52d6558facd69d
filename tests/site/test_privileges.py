"""Every address, as each level, as another user and signed out."""

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from issuecrawler.accounts.models import Level, User
from network.crawls import launching
from network.crawls.models import Draft
from network.method.addresses import parse
from network.method.settings import Settings
from tests.networks import WORKED_EXAMPLE, result_of

ANYBODY = 0
MAP_MAKER, CARTOGRAPHER, PUBLISHER, ADMINISTRATOR = Level

# name: (least level, method, whose thing its address names, further arguments, form)
ADDRESSES = {
    "sign-in": (ANYBODY, "get", None),
    "sign-out": (ANYBODY, "post", None),
    "schema": (ANYBODY, "get", None),
    "home": (MAP_MAKER, "get", None),
    "account": (MAP_MAKER, "get", None),
    "example": (MAP_MAKER, "post", None),
    "lobby": (MAP_MAKER, "get", None),
    "networks": (MAP_MAKER, "get", None),
    "draft": (MAP_MAKER, "get", "draft"),
    "remove-starts": (MAP_MAKER, "post", "draft"),
    "launch": (MAP_MAKER, "get", "draft"),
    "job": (MAP_MAKER, "get", "job"),
    "cancel-job": (MAP_MAKER, "post", "job"),
    "resume-job": (MAP_MAKER, "post", "job"),
    "try-again": (CARTOGRAPHER, "post", "crawl", [], {"how": "by site"}),
    "network": (MAP_MAKER, "get", "network"),
    "tune": (MAP_MAKER, "post", "network", [], {"authority": 3}),
    "download": (MAP_MAKER, "get", "network", ["xml"]),
    "discard-job": (MAP_MAKER, "post", "job"),
    "upload": (MAP_MAKER, "get", None),
    "map-file": (MAP_MAKER, "get", "network"),
    "print": (MAP_MAKER, "get", "network"),
    "table": (MAP_MAKER, "get", "network", ["actors"]),
    "actor": (MAP_MAKER, "get", "network", [], {"name": "p.org"}),
    "edge": (MAP_MAKER, "get", "network", [], {"source": "p.org", "target": "q.org"}),
    "details": (MAP_MAKER, "get", "network"),
    "delete-network": (MAP_MAKER, "post", "network"),
    "crawl-again": (MAP_MAKER, "post", "network"),
    "curation": (CARTOGRAPHER, "get", "network"),
    "decide": (CARTOGRAPHER, "post", "network", [], {"do": "remove", "actor": "p.org"}),
    "undo": (CARTOGRAPHER, "post", "network"),
    "users": (ADMINISTRATOR, "get", None),
    "add-user": (ADMINISTRATOR, "get", None),
    "edit-user": (ADMINISTRATOR, "get", "user"),
    "delete-user": (ADMINISTRATOR, "post", "user"),
}
TESTED_ELSEWHERE = {"set-up"}
ADMINISTRATORS_MAY_REACH_OTHERS = {"cancel-job", "edit-user", "delete-user"}


def names(patterns):
    for pattern in patterns:
        yield from (
            names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]
        )


def test_every_address_is_listed():
    assert set(names(get_resolver().url_patterns)) == ADDRESSES.keys() | TESTED_ELSEWHERE


@pytest.fixture
def things(user, save):
    network = save(result_of(WORKED_EXAMPLE, "a.org b.org c.org"))
    starts = [parse("http://a.org"), parse("http://b.org")]
    crawl = launching.create(starts, Settings(), owner=user, network=network)
    draft = Draft.objects.create(owner=user, starts=crawl.starts)
    return {"network": network, "crawl": crawl, "job": crawl.job, "draft": draft, "user": user}


@pytest.mark.parametrize("name", ADDRESSES)
def test_who_is_admitted(client, user, things, name):
    least, method, thing, *more = ADDRESSES[name]
    arguments, form = (*more, [], {})[0], more[1] if len(more) > 1 else {}
    address = reverse(name, args=[things[thing].pk, *arguments] if thing else arguments)

    def outcome(visitor, method=method):
        with transaction.atomic():
            client.force_login(visitor) if visitor else client.logout()
            response = getattr(client, method)(address, form)
            transaction.set_rollback(True)
        if response.status_code == 302 and "/sign-in/?next=" in response.url:
            return "sign in"
        return "admitted" if response.status_code < 400 else response.status_code

    assert outcome(None) == ("sign in" if least else "admitted")
    for level in Level:
        user.level = level
        user.save()
        assert outcome(user) == ("admitted" if level >= least else 403), level
        if thing and level >= least:
            other = User.objects.create(username=f"other{level}", level=level)
            may = level == ADMINISTRATOR and name in ADMINISTRATORS_MAY_REACH_OTHERS
            assert outcome(other) == ("admitted" if may else 404), level
    if method == "post" and not name.startswith("delete"):
        assert outcome(user, "get") == 405


def test_what_the_command_line_made_for_nobody_is_the_administrators(client, users, save):
    network = save(result_of(WORKED_EXAMPLE, "a.org b.org"), owner=None, title="From the terminal")

    assert "From the terminal" not in client.get("/networks/").text
    client.force_login(users["administrator"])
    assert "From the terminal" in client.get("/networks/").text
    assert client.get(network.get_absolute_url()).status_code == 200
