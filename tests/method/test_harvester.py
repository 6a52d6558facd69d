import pytest

from network.method.errors import InputError
from network.method.harvester import check_starts, harvest
from network.method.settings import Settings


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ('see (http://b.org/x), www.c.org. <a href="http://d.org"> http://e.org&nbsp;', "b.org/x c.org d.org e.org"),
        ("see (http://b.org/x), www.c.org. http://e.org&nbsp;too", "b.org/x c.org e.org"),
        ("(http://en.wikipedia.org/wiki/Mercury_(planet)).", "en.wikipedia.org/wiki/Mercury_(planet)"),
        ("b.org\nRead report.pdf, or write to me@c.org\nreport.pdf\nme@www.d.org", "b.org"),
        ("- b.org\n2. c.org/links\nd.org, e.org;f.org", "b.org c.org/links d.org e.org f.org"),
        ("b.org  c.org/x\nsee d.org e.org", "b.org c.org/x"),
        ("http://b.org,Name\nName,c.org,http://d.org", "b.org c.org d.org"),
        ("http://b.org/a,b,http://c.org/x;www.d.org", "b.org/a,b c.org/x d.org"),
        ("[http://b.org](http://c.org/x) <http://d.org>", "b.org c.org/x d.org"),
        ("<p>Write <http://b.org> or “http://c.org”", "b.org c.org"),
        ("http://b.org/?a=1&copy=2&amp;c=3", "b.org?a=1&copy=2&c=3"),
        ('<html xmlns="http://w3.org/x"><img src="http://i.org/a"><script>"http://s.org"</script>'
         '<a href="/local">x</a><a href="http://b.org/long">http://b.org/lo…</a>', "b.org/long"),
        ("http://b.org https://www.b.org/ HTTP://B.ORG/#x", "b.org"),
        ("https://www.google.com/url?q=http://b.org/&sa=D", "b.org"),
        ("https://web.archive.org/web/2010/http://b.org/x", "b.org/x"),
        ("参见http://b.org/x。bücher.de\nbücher.de", "b.org/x bücher.de"),
    ],
)  # fmt: skip
def test_harvest(text, keys):
    assert [address.key for address in harvest(text).addresses] == keys.split()


def test_what_only_looks_like_an_address_is_listed_with_its_reason():
    found = harvest("http://twitter and http://[insert link]/")

    assert found.addresses == []
    assert found.rejected == {
        "http://twitter": "the host has no dot",
        "http://[insert": "not a valid address",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nothing", "No addresses"),
        (
            "http://b.org https://www.b.org/",
            "Only one starting point was found. Add at least one more",
        ),
        ("http://b.org/x http://b.org/y", "one actor, b.org"),
        pytest.param("\n".join(f"s{n}.org" for n in range(302)), "Remove 2 of them", id="302"),
    ],
)
def test_starting_points_are_2_to_300_of_two_actors(text, message):
    with pytest.raises(InputError, match=message):
        check_starts(harvest(text).addresses, Settings())
