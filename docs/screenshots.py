"""Retake the README's pictures: `python -m docs.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.browser.harness import CHROMIUM, choose, click, follow, serving

IMAGES = Path(__file__).parent / "images"


def take(page: Page, name: str, height: int) -> None:
    page.set_viewport_size({"width": 1280, "height": height})
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)
    page.screenshot(path=IMAGES / f"{name}.png")


with tempfile.TemporaryDirectory() as folder, serving("app", folder) as server, sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
    page.goto(server.address)
    choose(page, "Open an example", "Room breach")
    take(page, "workbench", 600)
    follow(page, "What-if")
    click(page, "Sweep")
    take(page, "what-if", 680)
    follow(page, "Workbench")
    choose(page, "Open an example", "Trail ambush")
    follow(page, "Table")
    click(page, "Next Phase", "Miss: Raider 1 step 1")
    page.wait_for_timeout(6000)
    take(page, "table", 720)
    page.set_viewport_size({"width": 1280, "height": 900})
    page.goto(server.page("lessons/2-long-tasks"))
    page.get_by_label("Your prediction").first.fill("4")
    page.keyboard.press("Enter")
    for _ in range(9):
        click(page, "Next Action")
    take(page, "learn", 900)
