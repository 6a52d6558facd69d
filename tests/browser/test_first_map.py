from playwright.sync_api import expect

from tests.browser.steps import press
from tests.installation import PASSWORD
from tests.loopback import links, redirect
from tests.networks import WORKED_EXAMPLE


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
    expect(page.locator("svg.sheet")).to_contain_text("Worked <example>")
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
    expect(page.get_by_text("Nothing is queued")).to_be_visible()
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
    page.get_by_role("button", name="Sign in").click()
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
