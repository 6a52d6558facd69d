import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from issuecrawler.jobs.models import Job
from network.archive.models import SavedNetwork
from network.crawls.models import Crawl, Draft
from network.method.settings import Settings
from tests.loopback import links, redirect
from tests.networks import core


def harvest(client, text="a.org\nb.org"):
    return client.post("/", {"text": text}).url


def test_starting_points_are_harvested_added_and_removed(client, user):
    draft = harvest(client, "see http://a.org/x, http://twitter and www.b.org.")
    assert "“http://twitter” (the host has no dot)" in client.get(draft).text

    client.post(
        draft, {"file": SimpleUploadedFile("more.csv", b"name,url\nB,https://b.org/\nC,c.org/x")}
    )
    client.post(f"{draft}remove/", {"page": ["a.org/x"]})

    assert Draft.objects.get().starts == ["https://www.b.org/", "https://c.org/x"]


def test_one_starting_point_is_not_enough(client, user):
    draft = harvest(client, "http://b.org https://www.b.org/")

    assert "Add at least one more" in client.get(draft).text
    assert "Add at least one more" in client.post(f"{draft}launch/", {"title": "T"}).text
    assert not Crawl.objects.exists()


def test_text_without_addresses_is_kept_and_refused(client, user):
    page = client.post("/", {"text": "only my words"}).text

    assert "No addresses were found" in page
    assert "only my words" in page


def test_the_check_says_which_are_dead_moved_blocked_or_without_links(client, user, web, work):
    web.pages |= {
        "good.org": links("x.org", "y.org"),
        "moved.org": redirect("http://new.org/"),
        "new.org": links("x.org"),
        "blocked.org/robots.txt": "User-agent: *\nDisallow: /",
        "lonely.org": links("/about", "wordpress.org"),
    }
    draft = harvest(client, "good.org\nmoved.org\nblocked.org\nlonely.org\ndead.org")

    work("checks")

    assert {key: health for key, (health, _) in Draft.objects.get().verdicts.items()} == {
        "good.org": "good",
        "moved.org": "moved",
        "blocked.org": "blocked",
        "lonely.org": "no outward links",
        "dead.org": "dead",
    }
    assert "to new.org, with 1 outward link" in client.get(draft).text


def test_every_setting_reaches_the_crawl(client, user):
    form = {"title": "T", "keywords": "k", "notes": "n", "iterations": 3, "depth": 1, "by": "site"}
    form |= {"privilege": "on", "accounts": "on", "max_pages": 5, "max_actors": 6}
    form |= {"exclusions": "# mine\nx.org y.org/z", "declared": "b.org/blog x.com/b"}
    form |= {"declared_file": SimpleUploadedFile("a.csv", b"url,name\nc.org,See")}

    client.post(f"{harvest(client)}launch/", form)

    crawl = Crawl.objects.get()
    settings = Settings.from_json(crawl.settings)
    assert settings == Settings(
        "colink", 3, 1, "site", True, 5, 6, True, ("x.org", "y.org/z"), settings.declared
    )
    assert [(d.prefixes, d.label) for d in settings.declared] == [
        (("b.org/blog", "x.com/b"), ""),
        (("c.org",), "See"),
    ]
    assert (crawl.job.title, crawl.keywords, crawl.notes) == ("T", "k", "n")
    assert list(Job.objects.values_list("kind", flat=True)) == ["crawl"]


@pytest.mark.parametrize(
    ("form", "field"),
    [
        ({"max_pages": 1001}, "max_pages"),
        ({"iterations": 4}, "iterations"),
        ({"iterations": 1, "privilege": "on"}, "privilege"),
        ({"exclusions": "nodot"}, "exclusions"),
        ({"declared": "a.org c.org\nb.org c.org"}, "declared"),
    ],
)
def test_a_bad_setting_is_shown_beside_its_field(client, user, form, field):
    response = client.post(f"{harvest(client)}launch/", {"title": "T"} | form)

    assert list(response.context["form"].errors) == [field]


@pytest.mark.parametrize(
    "change", [{"depth": 3}, {"exclusions": ""}, {"declared": "a.org"}, {"accounts": "on"}]
)
def test_a_map_maker_crawls_with_the_default_settings_only(client, users, change):
    client.force_login(users["map_maker"])
    launch = f"{harvest(client)}launch/"

    assert client.post(launch, {"title": "T"} | change).status_code == 403
    assert client.post(launch, {"title": "T", "delay": 0}).status_code == 302
    assert Settings.from_json(Crawl.objects.get().settings) == Settings()
    assert Crawl.objects.get().delay is None


def test_an_empty_network_says_why_and_is_tried_again_on_the_stored_pages(client, user, web, work):
    web.pages |= {"a.org": links("x.org/1", "y.org"), "b.org": links("x.org/2"), "x.org": ""}
    job = client.post(f"{harvest(client)}launch/", {"title": "T", "iterations": 1}).url
    work()

    page = client.get(job, follow=True).text
    assert "cite some of the same sites, but never the same page" in page
    assert "cited at different pages" in page
    assert "Try again by site" in page

    client.post(f"/crawls/{Crawl.objects.get().pk}/try-again/", {"how": "by site"})
    work()

    assert core(SavedNetwork.objects.get(title="T, by site").view()) == {"x.org": 2}
    assert sorted(web.fetched()) == ["a.org", "b.org", "x.org"]


def test_an_empty_network_says_who_could_not_be_read(client, user, web, work):
    web.pages |= {"a.org": links("x.org"), "b.org": (403, {}, "")}
    job = client.post(f"{harvest(client)}launch/", {"title": "T"}).url
    work()

    page = client.get(job, follow=True).text

    assert "Only one of the 2 starting points’ actors could be read (1 blocked)" in page
    assert "1 of 2 actors could be read" in page


def test_a_proxy_that_is_down_fails_the_job_with_its_cause(client, user, web, work):
    job = client.post(f"{harvest(client)}launch/", {"title": "T"}).url
    web.close()

    work()

    assert "ISSUECRAWLER_PROXY could not be used" in client.get(job).text
