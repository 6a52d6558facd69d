"""A newcomer's three jobs, by keyboard alone."""

from playwright.sync_api import expect


def reach(page, role, name):
    """Press Tab until the element has the focus."""
    wanted = page.get_by_role(role, name=name).first
    expect(wanted).to_be_attached()
    page.wait_for_load_state()
    element = wanted.element_handle()
    for _ in range(120):
        if element.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach the {role} {name}")


def go(page, role, name):
    reach(page, role, name)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_map_an_issue_and_publish_it(signed_in, look):
    page = signed_in
    go(page, "button", "Harvest")
    expect(page.locator(".errorlist")).to_be_visible()
    look("newcomer-nothing-pasted")
    go(page, "button", "Try an example")
    reach(page, "link", "Skip the map")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("slider")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator("svg.sheet")).to_contain_text("Authority threshold 3")
    go(page, "link", "Publish")
    reach(page, "checkbox", "Publish it to the Atlas too")
    page.keyboard.press("Space")
    go(page, "button", "Make it public")
    expect(page.get_by_label("Description")).to_be_focused()
    look("newcomer-no-description")
    page.keyboard.type("Who argues over a barrage.")
    go(page, "button", "Make it public")
    expect(page.locator("svg.sheet")).to_contain_text("Authority threshold 3")
    go(page, "link", "Atlas")
    expect(page.locator(".gallery")).to_contain_text("Who argues over a barrage.")


def test_follow_some_blogs(signed_in, look):
    page = signed_in
    go(page, "link", "Blogs")
    go(page, "button", "Try an example")
    go(page, "link", "Follow them")
    reach(page, "checkbox", "Follow")
    page.keyboard.press("Space")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("are followed")
    look("newcomer-following")


def test_clean_a_link_table_and_compare_two_years(signed_in, look):
    page = signed_in
    go(page, "link", "Datasets")
    look("newcomer-datasets")
    go(page, "button", "Try an example")
    go(page, "button", "Import the links")
    go(page, "link", "Cut a network")
    reach(page, "radio", "One network")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("radio", name="One a year")).to_be_checked()
    go(page, "button", "Cut the network")
    expect(page.locator(".chips a")).to_have_text(["2024", "2025"])
    expect(page.locator("#run")).to_contain_text("Entered")
    reach(page, "combobox", "Colour the maps by")
    page.keyboard.press("ArrowDown")
    go(page, "button", "Show")
    expect(page.locator("#run svg")).to_contain_text("community 1")
    look("newcomer-years")
    go(page, "link", "2025")
    go(page, "link", "Ledger")
    for reason in ("an embed", "javascript:", "the smaller of a site’s harvests"):
        expect(page.locator(".ledger")).to_contain_text(reason)
    expect(
        page.get_by_role("heading", name="5 sites harvested more than once", exact=True)
    ).to_be_visible()
