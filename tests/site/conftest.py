import os
import shutil
import subprocess
import sys
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect, sync_playwright

import rulescore
from rulescore.campaign.folder import lay_out
from tests.browser.harness import CHROMIUM

from .hosting import SUB_PATH, hosting

PATIENCE = 120_000
BUILDERS_SECRET = "The colonel is the traitor"
ONLY_THIS_MACHINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def needs(program, found):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not on the PATH")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Built once, by the command, from within a campaign that has a secret."""
    needs("npm", shutil.which("npm"))
    campaign, folder = tmp_path_factory.mktemp("builder"), tmp_path_factory.mktemp("site")
    lay_out(campaign)
    secret = rulescore.loads(f"notes: {BUILDERS_SECRET}\ncombatants: [{{name: Colonel, actions: 4}}]")
    for name in (".rulescore/autosave.yaml", "encounters/Plot.yaml", "examples/window.yaml"):
        rulescore.save(secret, campaign / name)
    environment = os.environ | {"RULESCORE_FOLDER": str(campaign)}
    subprocess.run([sys.executable, "-m", "rulescore", "site", folder], cwd=campaign, env=environment, check=True)
    return folder


@pytest.fixture
def published(site, tmp_path):
    """The folder that `host` serves, which a test may replace."""
    return shutil.copytree(site, tmp_path / "host" / SUB_PATH)


@pytest.fixture
def host(published, tmp_path):
    with hosting(tmp_path / "host") as server:
        yield server


@pytest.fixture(scope="package")
def browser():
    needs("Chromium", CHROMIUM)
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[ONLY_THIS_MACHINE])


@pytest.fixture
def profile(browser):
    """Makes fresh profiles. Fails the test if a script fails, or another host is asked for anything."""
    contexts, faults = [], []

    def note_request(request):
        if request.url.startswith("http") and urlparse(request.url).hostname != "127.0.0.1":
            faults.append(request.url)

    def note_message(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def note_error(report):
        # On a busy machine anywidget reports this after two seconds, and mount.js then takes over.
        if "Failed to initialize model" not in report.error.message:
            faults.append(report.error)

    def fresh(width=1280):
        context = browser.new_context(viewport={"width": width, "height": 800})
        context.set_default_timeout(PATIENCE)
        context.on("request", note_request)
        context.on("console", note_message)
        context.on("weberror", note_error)
        contexts.append(context)
        return context

    yield fresh
    for context in contexts:
        context.close()
    assert faults == []
