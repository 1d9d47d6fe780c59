"""A first visit and an offline one, in the system's Firefox. Playwright drives only its own build of Firefox."""

import shutil

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.browser.harness import free_port

from .conftest import PATIENCE, needs
from .test_visits import DRAWN, workbook

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.fixture
def firefox(host, tmp_path):
    needs("Firefox", FIREFOX)
    # Whatever is asked of another machine goes to our file server, which cannot get it.
    proxy = {"type": 1, "http": "127.0.0.1", "http_port": host.server_port}
    proxy |= {"ssl": "127.0.0.1", "ssl_port": host.server_port, "failover_direct": False, "allow_bypass": False}
    prefs = {f"network.proxy.{name}": value for name, value in proxy.items()}
    settings = {"headless": True, "prefs": prefs, "workspace": str(tmp_path)}
    driver = Marionette(bin=FIREFOX, port=free_port(), gecko_log=str(tmp_path / "firefox.log"), **settings)
    try:
        # pytest removes the profile. Left to itself, it would try as Python exits, and complain.
        driver.instance.profile.restore = False
        driver.start_session({"strictFileInteractability": False})
        driver.set_window_rect(width=1280, height=900)
        yield driver
    finally:
        driver.cleanup()


def shown(firefox, selector, words=""):
    """Waits for a visible element that has these words."""

    def find(_):
        elements = firefox.find_elements(By.CSS_SELECTOR, selector)
        return next((each for each in elements if words in each.text and each.is_displayed()), None)

    waiting = Wait(firefox, PATIENCE / 1000, ignored_exceptions=errors.StaleElementException)
    return waiting.until(find, message=f"no {selector} with “{words}”")


def follow(firefox, page):
    shown(firefox, "nav a", page).click()
    shown(firefox, "nav a[aria-current=page]", page)


def test_a_first_visit_and_a_second_with_no_network(firefox, host, tmp_path):
    firefox.navigate(host.address)
    shown(firefox, "[aria-label='Combat Actions'][type=range]").send_keys(Keys.ARROW_RIGHT)
    shown(firefox, ".rs-headline", "on Action 6 of Phase 1 (2")

    follow(firefox, "Learn")
    follow(firefox, "2 Long tasks")
    shown(firefox, "h1", "Long tasks")
    for answer in ("4", "8"):
        shown(firefox, "input[aria-label='Your prediction']").send_keys(answer + Keys.ENTER)
        shown(firefox, "#app", f"You said “{answer}”. Right.")
    shown(firefox, "nav a", "2 Long tasks ✓")
    shown(firefox, "#kept", "Rulescore now works here offline.")

    host.stop()
    # Marionette's own refresh is a forced one, which passes the offline copy by.
    address = firefox.get_url()
    firefox.navigate("about:blank")
    firefox.navigate(address)
    shown(firefox, "nav a", "2 Long tasks ✓")
    follow(firefox, "Workbench")
    shown(firefox, ".rs-headline", "on Action 6 of Phase 1 (2")
    shown(firefox, DRAWN)

    follow(firefox, "Prep")
    squad = tmp_path / "squad.xlsx"
    squad.write_bytes(workbook())
    shown(firefox, "#app", "Upload a spreadsheet…")
    firefox.find_element(By.CSS_SELECTOR, "input[type=file][accept*=xlsx]").send_keys(str(squad))
    shown(firefox, "button", "Add to the roster").click()
    follow(firefox, "Workbench")
    shown(firefox, "#app", "Zoë")
