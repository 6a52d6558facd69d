import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.installation import PASSWORD
from tests.services import ON_POSTGRESQL

IN_VIEW = """all => all
    .filter(one => one.offsetWidth > 1 && one.getBoundingClientRect().right > 0)
    .map(one => one.textContent)"""
AXE = {"resultTypes": ["violations"]}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
]


@pytest.fixture(scope="package")
def browser():
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=25_000)

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that fails its test if a script breaks or the Content-Security-Policy is met."""
    page, errors = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda m: "Content Security" in m.text and errors.append(m.text))
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def look(page):
    """Check that a page fits a phone and is accessible. With SCREENSHOTS=folder, keep pictures."""
    axe, findings = Axe(), []

    def look(name):
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 900})
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(
                    path=Path(folder) / f"{name}-{width}.png", full_page=True, caret="initial"
                )
            assert page.evaluate("() => document.documentElement.scrollWidth") <= width, name
            assert page.locator(".unseen").evaluate_all(IN_VIEW) == [], name
            if folder or (width == 390 and not ON_POSTGRESQL):
                findings.extend(
                    (name, width, one["id"], one["nodes"][0]["html"][:200])
                    for one in axe.run(page, options=AXE).response["violations"]
                    if one["impact"] in ("serious", "critical")
                )

    yield look
    assert not findings, "\n".join(map(str, findings))


@pytest.fixture
def signed_in(installation, page, look):
    """From the first start to the Harvester."""
    installation.environment["ISSUECRAWLER_DELAY"] = "0.2"
    installation.serve()
    page.goto(installation.set_up_link)
    look("set-up")
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create the administrator").click()
    page.wait_for_url(f"{installation.url}/")
    return page
