"""Only servers of this test's own, on loopback, are ever connected to."""

import socket

import pytest

from network.method import wrappers
from network.method.addresses import parse
from network.method.settings import Settings
from network.web import guard
from network.web.client import Client, Fault
from network.web.crawler import Crawler, MemoryStore
from tests.loopback import links, redirect


@pytest.mark.parametrize(
    ("numbers", "public"),
    [
        ("93.184.216.34 2606:2800:220:1::1 64:ff9b::5db8:d822", True),
        ("127.0.0.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1", False),
        ("224.0.0.1 255.255.255.255 192.0.0.8 198.18.0.1", False),
        (":: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::127.0.0.1", False),
        ("::ffff:127.0.0.1 64:ff9b::a00:1 2002:a00:1::", False),
    ],
)
def test_which_numbers_are_public(numbers, public):
    assert {n: guard.is_public(n) for n in numbers.split()} == dict.fromkeys(
        numbers.split(), public
    )


@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "0x7f.0.0.1", "2130706433", "inside.test"])
def test_loopback_is_refused_however_it_is_spelled(web, names, host):
    names["inside.test"] = ["127.0.0.1"]
    url = parse(f"http://{host}:{web.server.server_port}/").url

    with pytest.raises(Fault, match="not a public address"):
        Client(web.route(proxy="")).get(url)
    assert web.log == []
    assert Client(web.route(proxy="", allow_private=True)).get(url).status == 404


@pytest.mark.parametrize("host", ["127.0.0.1", "a.localhost", "printer.local"])
def test_private_numbers_and_local_names_are_not_sent_to_a_proxy(web, host):
    with pytest.raises(Fault, match="not a public address"):
        Client(web.route()).get(f"http://{host}/")
    assert web.log == []


@pytest.mark.parametrize("path", ["", "/robots.txt"])
def test_a_redirect_cannot_lead_inside(web, inside, names, path):
    web.pages[web.host + path] = redirect(f"http://{inside.host}/secret", Set_Cookie="a=1")

    Crawler(web.route(proxy=""), MemoryStore()).crawl([parse(f"http://{web.host}/")], Settings())

    assert web.log
    assert inside.log == []


def test_the_number_that_was_checked_is_the_one_connected_to(web, inside, names):
    names["shifty.test"] = ["127.0.0.1", "127.0.0.2"]

    reply = Client(web.route(proxy="")).get(f"http://shifty.test:{web.server.server_port}/")

    assert reply.status == 404
    assert names["shifty.test"] == ["127.0.0.2"]


def test_nothing_is_taken_from_the_environment(web, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))

    Client(web.route()).get("http://a.org/")

    assert "Authorization" not in web.log[0].headers


def test_a_name_that_is_not_found_is_unreachable(web, names):
    store = MemoryStore()

    Crawler(web.route(proxy=""), store).crawl([parse("http://gone.test/")], Settings())

    assert store["gone.test"].detail == "its name was not found"


@pytest.mark.parametrize(
    "host", ["[::1]", "[::ffff:127.0.0.1]", "[::ffff:7f00:1]", "[0:0:0:0:0:0:0:1]"]
)
def test_a_redirect_to_an_ipv6_number_is_never_followed(web, inside, names, host):
    web.pages[web.host] = redirect(f"http://{host}:{web.server.server_port}/secret")
    store = MemoryStore()

    Crawler(web.route(proxy=""), store).crawl([parse(f"http://{web.host}/")], Settings())

    assert "redirects to nowhere" in store[web.host].detail
    assert "/secret" not in [request.path for request in web.log]


def test_a_name_for_ipv6_loopback_is_refused(web, monkeypatch):
    port = web.server.server_port
    answers = [
        (socket.AF_INET6, socket.SOCK_STREAM, 6, "", (number, port, 0, 0))
        for number in ("::1", "::ffff:127.0.0.1")
    ]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: answers)

    with pytest.raises(Fault, match="not a public address"):
        Client(web.route(proxy="")).get(f"http://six.test:{port}/")
    assert web.log == []


def test_a_short_link_cannot_lead_inside(web, inside, names, monkeypatch):
    monkeypatch.setattr(wrappers, "SHORTENERS", {short := f"short.test:{web.server.server_port}"})
    names["short.test"] = ["127.0.0.1"]
    web.pages |= {
        web.host: links(f"http://{short}/x"),
        f"{short}/x": redirect(f"http://{inside.host}/secret"),
    }

    Crawler(web.route(proxy=""), MemoryStore()).crawl(
        [parse(f"http://{web.host}/")], Settings(method="snowball")
    )

    assert web.fetched(short) and inside.log == []
