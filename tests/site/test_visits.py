"""The built site in Chromium, from a plain file server, under a sub-path."""

import io
import json
import re
from zipfile import ZipFile

import openpyxl
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import rulescore
from rulescore import cli
from rulescore.campaign import archive
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.paths import EXAMPLES
from rulescore.site.build import ASSETS, write_site
from tests.browser.harness import choose, click, enter, follow
from tests.story import CASES

from .hosting import assets_of, with_notebook

DRAWN = ".js-plotly-plot .bars path"
STORED = """async (text) => {
  while (!(await indexedDB.databases()).length);
  const [{ name }] = await indexedDB.databases();
  const answer = (request) => new Promise((done) => { request.onsuccess = () => done(request.result); });
  const database = await answer(indexedDB.open(name));
  const read = () => answer(database.transaction("files").objectStore("files").getAll());
  const holds = (file) => new TextDecoder().decode(file.data).includes(text);
  for (let tries = 0; tries < 10000; tries++) {
    if ((await read()).some(holds)) return true;
  }
  return false;
}"""
FAILING_TO_OPEN = b"""{
  let failures = %d;
  const open = indexedDB.open.bind(indexedDB);
  indexedDB.open = (...given) => {
    if (failures-- > 0) throw new DOMException("Connection to Indexed Database server lost", "UnknownError");
    return open(...given);
  };
}"""
EVERY_EXAMPLE = """
import html, json, ipywidgets, rulescore
from rulescore.core.files.examples import example_names
results = {name: rulescore.simulate(rulescore.example(name)).to_json() for name in example_names()}
ipywidgets.HTML(f"<pre>{html.escape(json.dumps(results))}</pre>")
"""


EVERY_SHEET = """
import html, json, pathlib, tempfile, ipywidgets, rulescore
from rulescore.sheets.workbooks import open_sheets
results = {}
with tempfile.TemporaryDirectory() as folder:
    for name, data in files.items():
        pathlib.Path(folder, name).write_bytes(data)
        try:
            results[name] = ascii(open_sheets(pathlib.Path(folder, name)))
        except rulescore.ScenarioError as error:
            results[name] = str(error)
ipywidgets.HTML(f"<pre>{html.escape(json.dumps(results))}</pre>")
"""


def visit(context, address):
    page = context.new_page()
    page.goto(address)
    expect(page.get_by_role("navigation", name="Pages")).to_be_visible()
    return page


def title_of(page):
    return page.get_by_label("Scenario", exact=True).filter(visible=True)


def retitle(page, title):
    enter(page, "Scenario", title)
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_enabled()


def workbook():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "Side", "Combat Actions"], ["Zoë", "Squad", 7]):
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def upload(page, button, name, data):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return download.value.path().read_bytes()


def test_a_first_visit_and_a_second_with_no_network(profile, host):
    context, workers = profile(), []
    context.on("page", lambda page: page.on("worker", lambda worker: workers.append(worker)))
    page = visit(context, host.address)
    page.get_by_role("slider", name="Combat Actions").press("ArrowRight")
    expect(page.locator(".rs-headline")).to_contain_text("on Action 6 of Phase 1 (2 s)")

    page.get_by_role("link", name="the lessons").click()
    follow(page, "2 Long tasks")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Long tasks")
    for answer in ("4", "8"):
        page.get_by_label("Your prediction").filter(visible=True).first.fill(answer)
        page.keyboard.press("Enter")
        expect(page.get_by_text(f"You said “{answer}”. Right.")).to_be_visible()
    expect(page.get_by_role("link", name="2 Long tasks ✓")).to_be_visible()
    expect(page.get_by_text("Rulescore now works here offline.")).to_be_visible()
    assert len(workers) == 1
    assert host.megabytes_sent() <= 12
    with context.expect_page() as opened:
        page.get_by_role("link", name="Licences").click()
    expect(opened.value.locator("body")).to_contain_text("Mozilla Public License")
    opened.value.close()

    host.stop()
    context.set_offline(True)
    page.goto(f"{host.address.removesuffix('/')}#lessons/2-long-tasks")
    expect(page.get_by_role("link", name="2 Long tasks ✓")).to_be_visible()
    follow(page, "Workbench")
    expect(page.locator(".rs-headline")).to_contain_text("on Action 6 of Phase 1 (2 s)")
    expect(page.locator(DRAWN).first).to_be_attached()

    follow(page, "Prep")
    upload(page, "Upload a spreadsheet…", "squad.xlsx", workbook())
    click(page, "Add to the roster")
    follow(page, "Workbench")
    choose(page, "Combatant", "Zoë")
    expect(page.get_by_role("slider", name="Combat Actions")).to_have_value("7")


def test_every_page_opens(profile, host):
    page = visit(profile(), host.address)
    choose(page, "Open an example", rulescore.example("ambush").title)
    for section in ("Rules", "Prep", "Table", "What-if", "Share"):
        follow(page, section)
    follow(page, "What-if")
    click(page, "Sweep")
    expect(page.locator(".heatmaplayer image").first).to_be_attached()
    follow(page, "Learn")
    for lesson in page.get_by_role("navigation", name="Lessons").get_by_role("link").all_inner_texts():
        follow(page, lesson)
    expect(page.get_by_role("heading", name="Your own fight", include_hidden=True)).to_be_attached()
    assert page.get_by_text(re.compile("stops here|fault of its own")).all_text_contents() == []
    assert b"Answer key" in downloaded(page, "Download the worksheet")


def test_a_link_opens_in_a_fresh_profile(profile, host):
    context = profile()
    context.grant_permissions(["clipboard-read"])
    gm = visit(context, host.address)
    retitle(gm, "The GM’s own title")
    follow(gm, "Share")
    enter(gm, "A title for them to see", "<img src=x onerror=alert(1)>")
    click(gm, "Make the link", "Copy the link")
    link = gm.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{host.address}#link?")
    context.close()

    player = visit(profile(width=390), link)
    expect(player.get_by_role("heading", name="<img src=x onerror=alert(1)>")).to_be_visible()
    expect(player.locator(".rs-headline")).to_contain_text(
        "Crowe finishes “climb through a window” on Action 1 of Phase 2 (2.4 s)"
    )
    assert player.evaluate("document.documentElement.scrollWidth <= innerWidth")
    player.goto(link[:-20])
    expect(player.get_by_text("The link: it has been cut off")).to_be_visible()
    player.goto(link.replace("?", "%3F").replace("scenario.", "scenario%2E"))
    expect(player.get_by_role("heading", name="<img src=x onerror=alert(1)>")).to_be_visible()
    follow(player, "Workbench")
    expect(title_of(player)).to_have_value("Through the window")


def test_two_tabs_and_a_new_version_lose_nothing(profile, host, site, published):
    context = profile()
    first, second = visit(context, host.address), visit(context, host.address)
    expect(title_of(second)).to_be_visible()
    retitle(first, "First tab")
    assert first.evaluate(STORED, "First tab")
    retitle(second, "Second tab")
    assert second.evaluate(STORED, "Second tab")
    second.get_by_role("button", name="Keep this tab’s").last.click()
    expect(second.get_by_role("button", name="Keep this tab’s")).to_have_count(0)
    first.evaluate("dispatchEvent(new Event('focus'))")
    expect(title_of(first)).to_have_value("Second tab")
    expect(first.get_by_text("Rulescore now works here offline.")).to_be_visible()
    second.close()

    assets = assets_of(site)
    write_site(published, assets | {"page.css": assets["page.css"] + b"#kept { order: 7; }"})
    host.sent.clear()
    first.reload()
    expect(title_of(first)).to_have_value("Second tab")
    expect(first.locator("#kept")).to_have_css("order", "7")
    assert not [path for path in host.sent if path.suffix in (".wasm", ".pack")]
    follow(first, "Share")
    with ZipFile(io.BytesIO(downloaded(first, "Download my campaign"))) as kept:
        titles = {rulescore.loads(kept.read(name).decode()).title for name in kept.namelist()}
    assert titles == {"First tab", "Second tab"}


def test_two_tabs_that_save_before_hearing_of_each_other_lose_nothing(profile, host, site, published):
    assets = assets_of(site)
    deaf = b"BroadcastChannel.prototype.postMessage = () => {};"
    write_site(published, assets | {"worker.js": deaf + assets["worker.js"]})
    context = profile()
    first, second = visit(context, host.address), visit(context, host.address)
    retitle(first, "First tab")
    assert first.evaluate(STORED, "First tab")
    retitle(second, "Second tab")
    expect(second.locator("#warning")).to_contain_text("the other's is in your library's bin")
    follow(second, "Prep")
    click(second, "Library")
    expect(second.get_by_text("From another tab").first).to_be_attached()
    assert second.evaluate(STORED, "First tab")
    assert second.evaluate(STORED, "Second tab")


def test_an_open_tab_stores_its_work_again_if_the_browser_clears_it(profile, host):
    page = visit(profile(), host.address)
    retitle(page, "Still here")
    assert page.evaluate(STORED, "Still here")
    clearing = {"origin": page.evaluate("origin"), "storageTypes": "indexeddb"}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", clearing)
    page.evaluate("dispatchEvent(new Event('focus'))")
    assert page.evaluate(STORED, "Still here")
    page.reload()
    expect(title_of(page)).to_have_value("Still here")


def test_a_campaign_goes_to_the_site_and_back(profile, host, tmp_path):
    installed = OpenScenario(tmp_path / "installed")
    installed.library.save(rulescore.example("breach"))
    installed.open(rulescore.example("duel"))
    page = visit(profile(), f"{host.address}#share")
    upload(page, "Open a downloaded campaign", "campaign.zip", archive.pack(installed))
    expect(page.get_by_text("The campaign is open")).to_be_visible()
    follow(page, "Workbench")
    expect(title_of(page)).to_have_value(installed.scenario.title)
    retitle(page, "Changed on the site")
    follow(page, "Share")

    other = OpenScenario(tmp_path / "other")
    data = downloaded(page, "Download my campaign")
    archive.take_in(archive.look_into(data, "campaign.zip", other.folder), other, replacing=True)
    assert (other.scenario.title, other.scenario.combatants) == ("Changed on the site", installed.scenario.combatants)
    assert [path.read_bytes() for path in other.library.saved()] == [installed.library.saved()[0].read_bytes()]


def test_a_browser_that_will_not_keep_work_is_pointed_out(profile, host, site, published):
    assets = assets_of(site)
    blocked = b"indexedDB.open = () => { throw new DOMException('Blocked', 'SecurityError'); };"
    write_site(published, assets | {"worker.js": blocked + assets["worker.js"]})
    page = visit(profile(), host.address)
    retitle(page, "Not kept")
    expect(page.locator("#warning")).to_contain_text("This browser is not keeping your work")
    page.locator("#warning").get_by_role("link", name="download your campaign").click()
    with ZipFile(io.BytesIO(downloaded(page, "Download my campaign"))) as kept:
        assert b"Not kept" in kept.read(archive.AUTOSAVE)


def test_storage_that_fails_to_open_neither_hides_work_unsaid_nor_replaces_it(profile, host, site, published):
    def failing_first(times):
        write_site(published, assets | {"worker.js": FAILING_TO_OPEN % times + assets["worker.js"]})
        page.reload()

    assets, page = assets_of(site), visit(profile(), host.address)
    retitle(page, "Last night’s work")
    assert page.evaluate(STORED, "Last night’s work")

    failing_first(1)
    expect(title_of(page)).to_have_value("Last night’s work")
    expect(page.locator("#warning")).to_be_hidden()

    # Every attempt at the start fails, and any later one would work.
    failing_first(4)
    retitle(page, "Made in an empty campaign")
    page.evaluate("dispatchEvent(new Event('focus'))")
    follow(page, "Share")
    expect(page.locator("#warning")).to_contain_text("Anything that you saved here before is untouched")

    failing_first(0)
    follow(page, "Workbench")
    expect(title_of(page)).to_have_value("Last night’s work")


@pytest.mark.parametrize("lack", ["delete window.DecompressionStream", "CSS.supports = () => false"])
def test_a_browser_that_is_too_old_is_told_so_before_the_download(profile, host, lack):
    page = profile().new_page()
    page.add_init_script(lack)
    page.goto(host.address, wait_until="networkidle")
    expect(page.get_by_role("status")).to_contain_text("This browser is too old for Rulescore. Update it")
    assert not [path for path in host.sent if path.suffix in (".wasm", ".pack")]


def test_a_download_that_fails_says_so(profile, host, published):
    next((published / ASSETS).glob("*.wasm")).unlink()
    page = profile().new_page()
    page.goto(host.address)
    expect(page.get_by_role("status")).to_contain_text("Rulescore could not start")


def test_every_example_gives_the_same_json_as_the_command(profile, host, site, published):
    with_notebook(site, published, EVERY_EXAMPLE)
    page = profile().new_page()
    page.goto(host.address)
    on_the_site = json.loads(page.locator("pre").text_content())
    printed = {
        path.stem: CliRunner().invoke(cli.app, ["run", str(path), "--format", "json"]).stdout.rstrip("\n")
        for path in EXAMPLES.glob("*.yaml")
    }
    assert on_the_site == printed


def test_every_kind_of_spreadsheet_is_read_as_the_installed_app_reads_it(profile, host, site, published):
    files = {path.name: path.read_bytes() for path in (CASES / "rosters").iterdir()}
    files |= {f"{code}.csv": "Name,CA\nSørensen,5\nZoë,4\n".encode(code) for code in ("cp1252", "utf-16")}
    installed = {"files": files}
    exec(EVERY_SHEET, installed)
    with_notebook(site, published, f"files = {files!r}\n{EVERY_SHEET}")
    page = profile().new_page()
    page.goto(host.address)
    assert json.loads(page.locator("pre").text_content()) == installed["results"]
