"""Links between pages, in the app and in JupyterLab."""

import json
import os
from collections.abc import Mapping
from urllib.parse import parse_qs

from markupsafe import Markup

FIRST_LESSON = "lessons/1-phases"
PAGES = {
    "Learn": FIRST_LESSON,
    "Workbench": "workbench",
    "Prep": "gm-prep",
    "Table": "at-the-table",
    "What-if": "what-if",
}


def in_app() -> bool:
    return "VOILA_BASE_URL" in os.environ


def _dark() -> bool:
    return parse_qs(os.environ.get("QUERY_STRING", "")).get("theme") == ["dark"]


def link(words: str, notebook: str, current: bool = False) -> Markup:
    path = f"notebooks/{notebook}.ipynb"
    here = Markup(' aria-current="page"' if current else "")
    if in_app():
        return Markup('<a href="/voila/render/{}{}"{}>{}</a>').format(path, "?theme=dark" * _dark(), here, words)
    opener = '<a href="/lab/tree/{}" data-commandlinker-command="docmanager:open" data-commandlinker-args="{}"{}>{}</a>'
    return Markup(opener).format(path, json.dumps({"path": path}), here, words)


def links(pages: Mapping[str, str], current: str) -> Markup:
    return Markup("").join(link(name, notebook, name == current) for name, notebook in pages.items())


def bar(current: str) -> Markup:
    other = "light" if _dark() else "dark"
    theme = Markup('<a class="rs-theme" href="?theme={}">{} theme</a>').format(other, other.capitalize())
    content = links(PAGES, current) + (theme if in_app() else "")
    return Markup('<nav class="rs-nav" aria-label="Pages"><b>Rulescore</b>{}</nav>').format(content)
