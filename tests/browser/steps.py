def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def tab(page, name):
    page.locator(".tabs").get_by_role("link", name=name, exact=True).click()
