"""A plain file server, and copies of a built site that show another notebook. The benchmark uses them too."""

import gzip
import io
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

from rulescore.site.build import ASSETS, write_site

SUB_PATH = "games/our club"
SHELL = "rulescore/shipped/notebooks/app.ipynb"


class _Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, destination):
        self.server.sent.append(Path(getattr(source, "name", "")))
        super().copyfile(source, destination)

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Serves `root`, in which the site lies under SUB_PATH."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=root))
        self.sent = []
        self.address = f"http://127.0.0.1:{self.server_port}/{SUB_PATH.replace(' ', '%20')}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A page that is closed drops its connections."""

    def stop(self):
        self.shutdown()
        self.server_close()

    def megabytes_sent(self):
        """As a host that compresses would send them. A file sent twice counts twice."""
        return sum(len(gzip.compress(path.read_bytes(), 6)) for path in self.sent) / 1e6


@contextmanager
def hosting(root):
    host = Host(root)
    try:
        yield host
    finally:
        host.stop()


def assets_of(site):
    named = {path.name.partition("-")[2]: path.read_bytes() for path in (site / ASSETS).iterdir()}
    return {name: data for name, data in named.items() if name != "index.html"}


def with_notebook(site, copy, code, product=True):
    """The same runtime, opening on a notebook of one cell. Without the `product`, it has no Rulescore or plotly."""
    assets, packed = assets_of(site), io.BytesIO()
    with ZipFile(io.BytesIO(gzip.decompress(assets["product.pack"]))) as old, ZipFile(packed, "w") as new:
        for name in old.namelist():
            if product and name != SHELL:
                new.writestr(name, old.read(name))
        new.writestr(SHELL, json.dumps({"cells": [{"cell_type": "code", "source": code}]}))
    if not product:
        assets["plotly.js"] = b"window.Plotly = { newPlot() {}, purge() {} };"
    write_site(copy, assets | {"product.pack": gzip.compress(packed.getvalue())})
