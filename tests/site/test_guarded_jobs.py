"""Feeds and the check of starting points, with a stubbed resolver and two servers on loopback."""

import pytest

from network.blogs.models import Lead, Post
from network.crawls.models import Draft
from tests.blogosphere import item, page, post, rss
from tests.loopback import redirect


@pytest.fixture(autouse=True)
def direct(work, settings, names):
    settings.PROXY = ""


def test_no_feed_page_or_post_leads_inside(web, inside, collect):
    home, secret = f"http://{web.host}", f"http://{inside.host}/secret"
    older = f'<atom:link rel="next" href="{secret}/older"/>'
    web.pages[f"{web.host}/rss"] = rss(
        home, [post(home, 1, f"{secret}/cited"), item(post(home, 2), summary=True)], older
    )
    web.pages[f"{web.host}/2020/2"] = redirect(f"{secret}/post")
    web.pages[f"{web.host}/offer"] = page(f"{secret}/feed")

    collect(f"{home}/rss {home}/offer {secret}", levels=1)

    assert Post.objects.count() == 2 and inside.log == []
    assert all("not a public address" in lead.detail for lead in Lead.objects.exclude(state="blog"))


def test_the_check_of_starting_points_stays_outside(web, inside, client, user, work):
    web.pages[web.host] = redirect(f"http://{inside.host}/moved")

    client.post("/", {"text": f"http://{web.host} http://{inside.host}/secret"})
    work("checks")

    assert len(Draft.objects.get().verdicts) == 2 and web.log and inside.log == []
