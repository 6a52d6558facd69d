import pytest
from playwright.sync_api import expect

from tests.installation import PASSWORD
from tests.loopback import links, redirect
from tests.networks import WORKED_EXAMPLE, crowd
from visualiser.circle import draw_circle_map

pytestmark = pytest.mark.browser
expect.set_options(timeout=40_000)


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def test_from_first_start_to_the_map(signed_in, web, look):
    page = signed_in
    for host, targets in WORKED_EXAMPLE.items():
        web.pages[host] = links(*targets.split(), *(f"/{n}" for n in range(8)))
    web.pages |= {"old.org": redirect("http://c.org/"), "shut.org": (403, {}, "")}
    look("harvester")

    page.get_by_label("Text with links").fill(
        "Read http://a.org, (www.b.org) and http://old.org.\nshut.org\ngone.org"
    )
    press(page, "Harvest")
    expect(page.get_by_role("row", name="gone.org")).to_contain_text("dead")
    expect(page.get_by_role("row", name="old.org")).to_contain_text("to c.org")
    look("starting-points")
    page.get_by_label("Select gone.org").check()
    press(page, "Remove the selected")
    expect(page.get_by_role("heading", level=1)).to_have_text("4 starting points")
    press(page, "Continue to launch")
    page.get_by_label("Name", exact=True).fill("Worked <example>")
    look("launch")
    press(page, "Launch the crawl")
    expect(page.get_by_role("row", name="Iteration 1")).to_be_visible()
    look("crawl")

    expect(page.locator("svg [data-actor]")).to_have_count(4)
    expect(page.locator("svg")).to_contain_text("Worked <example>")
    look("small-result")
    with page.expect_download() as download:
        press(page, "Issue Crawler XML")
    assert b'<Page URL="http://p.org/"' in download.value.path().read_bytes()


def test_the_example_and_the_other_pages(signed_in, installation, look):
    page = signed_in
    press(page, "Try an example")
    expect(page.get_by_role("row", name="Iteration 1")).to_be_visible()
    press(page, "Lobby")
    look("lobby")
    expect(page.get_by_text("No crawl is queued")).to_be_visible()
    press(page, "The Orra tidal barrage")
    expect(page.locator("svg [data-actor='savetheorra.example']")).to_be_visible()
    look("result")

    for name, path in {
        "networks": "networks",
        "users": "users",
        "user": "users/1",
        "account": "account",
        "404": "x",
    }.items():
        page.goto(f"{installation.url}/{path}/")
        look(name)
    press(page, "Sign out")
    look("sign-in")
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Locate an issue network")


def test_links_hidden_in_copied_text_are_harvested_and_an_empty_network_tried_again(
    signed_in, web, look
):
    page = signed_in
    web.pages |= {
        "a.org": links("x.org", "y.org"),
        "b.org": links("x.org", "y.org"),
        "x.org": links("z.org"),
        "y.org": "",
    }

    page.get_by_label("Text with links").evaluate("""field => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "These two");
        clipboardData.setData("text/html", "<a href='http://a.org'>These</a> <a href='http://b.org'>two</a>");
        field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }""")
    press(page, "Harvest")
    press(page, "Continue to launch")
    page.get_by_label("Name", exact=True).fill("Thin")
    press(page, "Launch the crawl")
    expect(page.get_by_text("The network is empty")).to_be_visible()
    look("empty")
    press(page, "Try again with one iteration")

    expect(page.locator("svg [data-actor]")).to_have_count(4)


# Labels are turned, so each is tested as the four corners that the browser gives it.
OVERLAPS = """() => {
    const boxes = [...document.querySelectorAll("text")].map((text) => {
        const { x, y, width, height } = text.getBBox(), matrix = text.getScreenCTM();
        const [top, bottom] = [y + height * 0.1, y + height * 0.9];
        const corners = [[x, top], [x + width, top], [x + width, bottom], [x, bottom]];
        return { name: text.textContent, corners: corners.map((c) => new DOMPoint(...c).matrixTransform(matrix)) };
    });
    const apart = (a, b) => a.some((p, n) => {
        const q = a[(n + 1) % 4];
        return b.every((c) => (q.x - p.x) * (c.y - p.y) - (q.y - p.y) * (c.x - p.x) <= 0);
    });
    const sheet = document.querySelector("svg").getBoundingClientRect();
    const outside = (c) => c.x < sheet.left || c.x > sheet.right || c.y < sheet.top || c.y > sheet.bottom;
    return boxes.flatMap((one, n) => [
        ...(one.corners.some(outside) ? [[one.name, "the edge"]] : []),
        ...boxes.slice(n + 1)
            .filter((other) => !apart(one.corners, other.corners) && !apart(other.corners, one.corners))
            .map((other) => [one.name, other.name]),
    ]);
}"""


@pytest.mark.parametrize(("core", "outside"), [(3, 2), (35, 150), (200, 100)])
def test_no_label_overlaps_another_or_leaves_the_sheet(page, core, outside):
    page.set_content(draw_circle_map(crowd(core, outside)))

    assert page.locator("text").count() > core
    assert page.evaluate(OVERLAPS) == []
