"""The shell and its server."""

import json
import os
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rulescore.campaign.folder import lay_out

from .harness import choose, click, follow, serving

PAGES = {
    "Prep": "Upload a spreadsheet",
    "Table": "Orders",
    "What-if": "Break-even",
    "Rules": "window",
    "Learn": "Your prediction",
    "Drills": "Finish a lesson",
    "Exercises": "Question 1",
    "Workbench": "Runner finishes",
}


def on_show(page, words):
    return page.locator(".rs-app").get_by_text(words).filter(visible=True).first


def serious_faults(page):
    found = Axe().run(page, context=".rs-app").response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


@pytest.mark.parametrize(("theme", "width"), [("light", 390), ("dark", 820)])
def test_every_page_is_linked_accessible_and_fits_in_one_kernel(app, page, theme, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(app.address)
    choose(page, "Open an example", "Ambush")
    kernels = app.kernels()
    if theme == "dark":
        click(page, "Theme")
    for link, sign in PAGES.items():
        follow(page, link)
        expect(on_show(page, sign)).to_be_visible()
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", str(theme == "light").lower())
        assert (link, serious_faults(page)) == (link, [])
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
    assert app.kernels() == kernels


def test_addresses_back_reload_and_undo_work_across_pages(app, page):
    page.goto(app.address)
    choose(page, "Open an example", "Room breach")
    follow(page, "Prep")
    follow(page, "Table")
    assert page.url.endswith("#at-the-table")
    page.go_back()
    expect(on_show(page, "Upload a spreadsheet")).to_be_visible()
    page.go_back()
    # Prep has an Undo too, which a click would wait on for ever once it is hidden.
    expect(on_show(page, "Upload a spreadsheet")).to_have_count(0)
    click(page, "Undo")
    expect(page.locator(".rs-headline:visible")).to_contain_text("climb through a window")
    page.go_forward()
    (old_kernel,) = app.kernels()
    page.reload()
    expect(on_show(page, "Upload a spreadsheet")).to_be_visible()
    psutil.wait_procs([old_kernel], timeout=30)
    assert len(app.kernels()) == 1


@pytest.mark.parametrize("command", ["app", "lab"])
def test_the_server_needs_its_token_and_listens_on_loopback_only(request, tmp_path, command):
    server = request.getfixturevalue(command)
    (tmp_path / "map.png").write_bytes(b"secret")
    listening = [each for each in server.process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    opener = build_opener(ProxyHandler({}))
    for path in ("/voila/render/notebooks/app.ipynb", "/voila/files/map.png", "/files/map.png", "/api/contents"):
        try:
            assert "/login" in opener.open(server.base + path).url
        except HTTPError as refusal:
            assert refusal.code in (403, 404)
    assert server.kernels() == []


def test_the_users_own_jupyter_settings_change_nothing(page, tmp_path):
    broken = {
        "ServerApp": {"base_url": "/mine/", "certfile": "nowhere.pem", "contents_manager_class": "no.such.Manager"},
        "VoilaConfiguration": {"template": "missing", "strip_sources": False, "file_allowlist": [".*"]},
    }
    kernel = {"argv": ["no-such-python", "{connection_file}"], "display_name": "Mine", "language": "python"}
    files = {"jupyter_server_config.json": broken, "voila.json": broken, "kernels/python3/kernel.json": kernel}
    for name, settings in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(settings))
    theirs = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_PATH"], str(tmp_path))
    with serving("app", tmp_path, cwd=tmp_path, env=os.environ | theirs) as server:
        page.goto(server.address)
        expect(page.locator(".rs-headline")).to_contain_text("climb through a window")
        expect(page.get_by_text("import App")).to_have_count(0)


def test_a_folder_that_cannot_be_written_loses_nothing_silently(page, tmp_path):
    lay_out(tmp_path)
    folders = [tmp_path, *(path for path in tmp_path.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    # The superuser would write there regardless.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    try:
        with serving("app", tmp_path, through=as_a_user) as server:
            page.goto(server.address)
            choose(page, "Open an example", "Room breach")
            expect(page.locator(".rs-toast")).to_contain_text("Your last change is not saved")
            follow(page, "Prep")
            click(page, "Library", "Save to library")
            expect(page.locator(".rs-toast:visible")).to_contain_text("Check that the folder can be written to")
            with page.expect_download() as download:
                click(page, "Download scenario")
            assert "kick open a door" in download.value.path().read_text(encoding="utf-8")
    finally:
        for folder in folders:
            folder.chmod(0o755)


def test_a_page_that_is_slow_to_leave_logs_no_error(app, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.goto(app.address)
    expect(page.get_by_label("Add a step")).to_be_visible()
    with page.expect_request(lambda request: "/api/kernels/" in request.url):
        page.evaluate("dispatchEvent(new Event('beforeunload'))")
    assert errors == []
