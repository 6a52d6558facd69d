import re

from playwright.sync_api import expect

from tests.browser.steps import press, tab
from tests.installation import PASSWORD, until
from tests.loopback import links
from tests.networks import crowded_web


def test_from_a_crawl_to_a_series(signed_in, installation, web, look):
    page = signed_in

    def change_the_web(week):
        # Each week, a third of the sites take their links from another web.
        sites = list(crowded_web(16, 8, links=4))
        for place, site in enumerate(sites):
            seed = (week + place % 3) // 3
            web.pages[site] = links(*crowded_web(16, 8, links=4, shuffle=seed)[site].split()[:4])
        web.pages |= {sites[17]: (403, {}, "")} if week == 2 else {}
        return sites

    page.get_by_label("Text with links").fill("\n".join(change_the_web(0)[12:]))
    press(page, "Harvest")
    press(page, "Continue to launch")
    page.get_by_label("Name", exact=True).fill("Rivers")
    page.get_by_role("group", name="Iterations").get_by_text("1", exact=True).click()
    press(page, "Launch the crawl")
    tab(page, "Schedule")
    look("schedule")
    press(page, "Save the schedule")
    for week in (1, 2, 3):
        change_the_web(week)
        press(page, "Run now")
        expect(page.locator(".chips a")).to_have_count(week + 1)
    page.locator(".chips a").nth(2).click()

    expect(page.locator(".chips a").nth(2)).to_have_attribute("aria-current", "true")
    expect(page.locator("#run")).to_contain_text("Could not be read")
    look("series")
    press(page, "Pause")
    press(page, "Networks")
    for box in page.get_by_role("checkbox").all()[:2]:
        box.check()
    look("manager")
    press(page, "Compare the selected")
    expect(page.locator(".chips a")).to_have_count(2)
    look("comparison")
    press(page, "Networks")
    tab(page, "Series and schedules")
    expect(page.get_by_role("row", name="Rivers")).to_contain_text("paused")
    look("series-list")


def test_from_publishing_to_a_visitors_own_threshold(signed_in, look):
    page = signed_in
    press(page, "Try an example")
    tab(page, "Publish")
    page.get_by_label("Authors").fill("The example’s makers")
    page.get_by_label("Description").fill("Who argues over a tidal barrage that does not exist.")
    page.get_by_label("Publish it to the Atlas too").check()
    look("publish")
    press(page, "Make it public")
    press(page, "Networks")
    tab(page, "Public versions")
    look("public-versions")
    press(page, "Sign out")
    page.get_by_role("link", name="Atlas").first.click()
    page.wait_for_function("() => document.querySelector('.gallery img')?.complete")
    look("atlas")
    press(page, "The Orra tidal barrage")

    page.locator("#step-5").click()

    expect(page.locator("svg.sheet")).to_contain_text("Authority threshold 5")
    expect(page.get_by_role("link", name="GraphML")).to_have_attribute(
        "href", re.compile("authority=5$")
    )
    look("public-network")
    press(page, "Back to the published threshold")
    expect(page.locator("svg.sheet")).to_contain_text("Authority threshold 2")
    page.locator("[data-actor='savetheorra.example']").press("Enter")
    press(page, "This actor in the Archive")
    expect(page.get_by_role("complementary")).to_contain_text("waderwatch.example")
    look("public-actor")
    tab(page, "Networks")
    page.get_by_label("Organisations").fill("wader watch")
    press(page, "Search")
    expect(page.get_by_role("heading", name="1 network")).to_be_visible()
    look("archive")


def test_an_administrator_invites_a_class_and_cancels_a_job(signed_in, installation, web, look):
    page, web.latency = signed_in, 20
    press(page, "Admin")
    tab(page, "Invitations")
    page.get_by_label("For whom").fill("Digital methods, spring")
    press(page, "Make the link")
    look("invitations")
    link = page.locator(".copyable span").inner_text()
    student = page.context.browser.new_page()
    student.goto(link)
    student.get_by_label("User name").fill("student")
    for label in ("Password", "Password again"):
        student.get_by_label(label, exact=True).fill(PASSWORD)
    press(student, "Create my account")
    student.get_by_label("Text with links").fill("a.org\nb.org")
    for step in ("Harvest", "Continue to launch"):
        press(student, step)
    student.get_by_label("Name", exact=True).fill("Homework")
    press(student, "Launch the crawl")
    until(lambda: installation.query("SELECT id FROM jobs_job WHERE kind = 'crawl'"))
    student.close()

    tab(page, "Jobs")
    expect(page.get_by_role("row", name="Homework")).to_contain_text("MB")
    look("jobs")
    press(page, "Cancel Homework")
    expect(page.get_by_role("row", name="Homework")).to_contain_text("cancelled")
    press(page, "ada")
    page.get_by_label("What it is for").fill("Notebook")
    press(page, "Make a token")
    look("account")
    press(page, "the API’s documentation")
    look("api")
