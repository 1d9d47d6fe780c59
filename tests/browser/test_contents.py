from playwright.sync_api import expect

from .harness import follow


def test_the_rules_contents_lead_to_a_section_that_has_yet_to_arrive(app, page):
    page.goto(app.address)
    follow(page, "Rules")
    page.get_by_role("link", name="Posture", exact=True).click()
    expect(page.get_by_role("heading", name="Posture", exact=True)).to_be_in_viewport()


def test_in_jupyterlab_the_last_link_of_the_contents_works_as_soon_as_it_shows(lab, page):
    page.goto(lab.address)
    page.get_by_role("link", name="What was played", exact=True).click()
    expect(page.get_by_role("heading", name="What was played").filter(visible=True)).to_be_in_viewport()


def test_the_app_is_dark_on_a_dark_device_until_the_user_chooses(app, page):
    page.emulate_media(color_scheme="dark")
    page.goto(app.address)
    expect(page.get_by_role("navigation")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    page.get_by_role("button", name="Theme").click()
    page.reload()
    expect(page.get_by_role("navigation")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "true")
