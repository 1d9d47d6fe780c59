"""A real server and a real Chromium, for the browser tests, the benchmark and the screenshots."""

import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil
from playwright.sync_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


class Server(NamedTuple):
    address: str
    process: psutil.Process

    @property
    def base(self):
        return re.match(r"http://[^/]+", self.address)[0]

    def page(self, notebook):
        return f"{self.address}#{notebook}"

    def kernels(self):
        found = []
        for child in self.process.children():
            with suppress(psutil.NoSuchProcess):
                if "ipykernel_launcher" in child.cmdline():
                    found.append(child)
        return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, folder, through=(), **settings):
    words = [sys.executable, "-m", "rulescore", command, str(folder), "--no-browser", "--port", str(free_port())]
    with subprocess.Popen(
        [*through, *words], stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, text=True, **settings
    ) as process:
        try:
            address = next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
            yield Server(address, psutil.Process(process.pid))
        finally:
            process.terminate()


def words_in(element):
    """Its text, with an ordinary space wherever the page keeps a number with its unit."""
    return " ".join(element.inner_text().split())


def click(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def enter(page, label, text):
    box = page.get_by_label(label, exact=True).filter(visible=True)
    box.fill(text)
    box.press("Enter")


def choose(page, label, option):
    chooser = page.get_by_role("combobox", name=label, exact=True)
    wanted = chooser.locator("option", has_text=re.compile("^" + re.escape(option))).first
    chooser.select_option(value=wanted.get_attribute("value"))


def follow(page, name):
    link = page.get_by_role("navigation").get_by_role("link", name=name)
    link.click()
    expect(link).to_have_attribute("aria-current", "page")
