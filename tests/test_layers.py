"""Imports run one way, so that each part can be read without the ones built on it."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from rulescore.paths import PACKAGE

LAYERS = [
    "paths",
    "model",
    "rules",
    "notation",
    "files",
    "edits",
    "sheets",
    "views",
    "what_if",
    "campaign",
    "learn",
    "api",
    "widgets",
    "app",
    "site",
    "cli",
    "__main__",
]
FILES = {".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}
MODULES = {name.removesuffix(".__init__"): name for name in FILES}


def imported_by(module):
    """Including imports inside functions, and those made only for types."""
    package = MODULES[module].rpartition(".")[0]
    for node in ast.walk(ast.parse(FILES[MODULES[module]].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{source}.{alias.name}" if f"{source}.{alias.name}" in MODULES else source


IMPORTS = {module: set(imported_by(module)) for module in MODULES if module != "rulescore"}


def layer(module):
    return LAYERS.index(module.split(".")[1])


def test_no_module_imports_from_a_higher_layer():
    upward = [(user, used) for user in IMPORTS for used in IMPORTS[user] & IMPORTS.keys() if layer(used) > layer(user)]
    assert upward == []


def test_there_are_no_import_circles():
    assert set(IMPORTS) <= set(TopologicalSorter(IMPORTS).static_order())


def test_only_the_rules_see_inside_the_engine():
    users = {user for user in IMPORTS if any(used.startswith("rulescore.rules.engine") for used in IMPORTS[user])}
    assert {user.split(".")[1] for user in users} == {"rules"}


@pytest.mark.parametrize("core", ["model", "rules"])
def test_the_core_needs_only_the_standard_library(core):
    used = {each.split(".")[0] for user in IMPORTS if user.split(".")[1] == core for each in IMPORTS[user]}
    assert used - {"rulescore"} <= sys.stdlib_module_names


def test_a_class_name_has_one_meaning():
    """A widget may share the name of what it shows, as `Race` does, so the widgets are counted apart."""
    names = Counter()
    for module, path in FILES.items():
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                names[node.name, module.startswith("rulescore.widgets")] += 1
    assert [name for (name, _), uses in names.items() if uses > 1] == []
