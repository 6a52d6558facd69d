import pytest

from network.method.actors import ActorRule, Declared
from network.method.addresses import parse_typed
from network.method.errors import InputError
from network.method.exclusions import DEFAULT, Exclusions


def actor(written, *declared):
    return ActorRule(Declared(tuple(d.split())) for d in declared).actor(parse_typed(written))


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("www.greenpeace.org/x", "greenpeace.org"),
        ("alice.wordpress.com/p", "alice.wordpress.com"),
        ("https://twitter.com:443/Alice/status/1", "x.com/alice"),
        ("mobile.twitter.com/alice", "x.com/alice"),
        ("twitter.com/@alice?lang=en", "x.com/alice"),
        ("twitter.com/intent/follow?x=1&screen_name=Alice", "x.com/alice"),
        ("x.com/hashtag/tide", "x.com"),
        ("youtube.com/@Alice/videos", "youtube.com/@alice"),
        ("youtube.com/%40alice", "youtube.com/@alice"),
        ("youtube.com/channel/UCaB", "youtube.com/channel/UCaB"),
        ("youtube.com/watch?v=1", "youtube.com"),
        ("instagram.com/p/X", "instagram.com"),
        ("instagram.com/al.ice/", "instagram.com/al.ice"),
        ("fr-fr.facebook.com/Alice/posts/1", "facebook.com/alice"),
        ("facebook.com/pages/Some-Name/123456", "facebook.com/profile.php?id=123456"),
        ("facebook.com/profile.php?id=123456&ref=x", "facebook.com/profile.php?id=123456"),
        ("facebook.com/permalink.php?story_fbid=1&id=123456", "facebook.com/profile.php?id=123456"),
        ("facebook.com/profile.php?ref=x&id=123456", "facebook.com/profile.php?id=123456"),
        ("facebook.com/photo.php?fbid=1", "facebook.com"),
        ("facebook.com/groups/tides/x", "facebook.com/groups/tides"),
        ("nl.linkedin.com/company/Acme/about", "linkedin.com/company/acme"),
        ("bsky.app/profile/alice.bsky.social/post/1", "bsky.app/profile/alice.bsky.social"),
        ("tiktok.com/@alice/video/1", "tiktok.com/@alice"),
        ("mastodon.nl/@Alice/1", "mastodon.nl/@alice"),
        ("github.com/Alice/tool", "github.com/alice"),
        ("medium.com/@alice/post", "medium.com/@alice"),
        ("sites.google.com/view/alice/home", "sites.google.com/view/alice"),
        ("b.org/@alice", "b.org"),
    ],
)
def test_a_page_belongs_to_its_account_or_else_its_host(written, name):
    assert actor(written).name == name
    assert actor(name).name == name


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("b.org/blog/x", "b.org/blog"),
        ("b.org/blog?p=1", "b.org/blog"),
        ("b.org/blogger", "b.org"),
        ("b.org/blog/guest/1", "b.org/blog/guest"),
        ("x.com/c/status/1", "c.org"),
        ("x.com/dee/status/1", "twitter.com/Dee"),
    ],
)
def test_the_longest_declared_prefix_wins_and_is_not_renamed(written, name):
    declared = (
        "http://www.b.org/blog/",
        "b.org/blog/guest",
        "twitter.com/c c.org",
        "twitter.com/Dee",
    )

    assert actor(written, *declared).name == name


def test_a_prefix_has_one_actor():
    with pytest.raises(InputError, match=r"x.com/b is declared for both a.org and b.org"):
        actor("a.org", "a.org x.com/b", "b.org twitter.com/B")


@pytest.mark.parametrize(
    ("one", "other", "declared", "same"),
    [
        ("wri.org", "africa.wri.org", "z.org", True),
        ("a.ox.ac.uk", "b.ox.ac.uk", "z.org", True),
        ("ox.ac.uk", "cam.ac.uk", "z.org", False),
        ("wri.org", "africa.wri.org", "wri.org", False),
        ("alice.wordpress.com", "bob.wordpress.com", "z.org", False),
        ("alice.substack.com", "bob.substack.com", "z.org", False),
        ("alice.github.io", "bob.github.io", "z.org", False),
        ("alice.blogspot.com", "bob.blogspot.de", "z.org", False),
        ("x.com/alice", "x.com/bob", "z.org", False),
        ("1.2.3.4", "9.9.3.4", "z.org", False),
    ],
)
def test_voices(one, other, declared, same):
    assert (actor(one, declared).voice == actor(other, declared).voice) is same


CATEGORIES = {
    "gov": "epa.gov www.gov.uk a.gouv.fr a.gob.mx a.go.jp a.govt.nz a.gv.at a.gc.ca who.int army.mil "
    "ec.europa.eu a.nsw.gov.au",
    "com": "a.com a.co.uk a.com.br alice.blogspot.com",
    "org": "a.org a.org.br a.or.ke a.asn.au",
    "edu": "mit.edu ox.ac.uk a.edu.au",
    "other": "a.nl a.co a.ac go.nl a.net x.com/alice github.com/alice 1.2.3.4",
}


@pytest.mark.parametrize("category", CATEGORIES)
def test_categories(category):
    found = {name: ActorRule().category(actor(name)) for name in CATEGORIES[category].split()}

    assert found == dict.fromkeys(found, category)


@pytest.mark.parametrize(
    ("written", "excluded"),
    [
        ("policies.google.com/privacy", True),
        ("wordpress.com/start", True),
        ("twitter.com/search?q=x", True),
        ("a.us1.list-manage.com/subscribe", True),
        ("a.typeform.com/to/1", True),
        ("creativecommons.org/licenses/by/4.0/", True),
        ("1.bp.blogspot.com/x.jpg", True),
        ("creativecommons.org/about", False),
        ("alice.wordpress.com", False),
        ("alice.medium.com", False),
        ("sites.google.com/view/alice", False),
        ("x.com/un", False),
        ("notgoogle.com", False),
    ],
)
def test_default_exclusions(written, excluded):
    assert bool(Exclusions(DEFAULT).covering(parse_typed(written), actor(written))) is excluded


def test_no_exclusion_removes_a_declared_actor_but_a_part_of_one_can_go():
    exclusions = Exclusions(["b.org", "b.org/blog", "b.org/blog/spam"])

    def covering(written):
        return exclusions.covering(parse_typed(written), actor(written, "b.org/blog"))

    assert covering("b.org/blog/x") == ()
    assert covering("b.org/blog/spam/1") == ("b.org/blog/spam",)
    assert covering("b.org/shop") == ("b.org",)
