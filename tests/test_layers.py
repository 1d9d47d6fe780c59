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
    "exports",
    "core.model",
    "core.rules",
    "core.notation",
    "core.edits",
    "core.files",
    "core.numbers",
    "core.views",
    "core.live",
    "core",
    "table",
    "sheets",
    "handouts",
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
BUILT_ON_THE_CORE = LAYERS[LAYERS.index("core") + 1 : LAYERS.index("widgets")]
THEIR_WIDGETS = [f"widgets.{part}" for part in ("learn", "prep", "prospects", "sharing", "table", "what_if")]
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


def within(module, *folders):
    return any(f"{module}.".startswith(f"rulescore.{folder}.") for folder in folders)


def layer(module):
    return next(index for index, folder in enumerate(LAYERS) if within(module, folder))


def test_no_module_imports_from_a_higher_layer():
    upward = [(user, used) for user in IMPORTS for used in IMPORTS[user] & IMPORTS.keys() if layer(used) > layer(user)]
    assert upward == []


def test_the_cores_widgets_import_nothing_that_is_built_on_the_core():
    """`rulescore.widgets` itself is left out: it only exports the names that the manual shows."""
    widgets = [module for module in IMPORTS if within(module, "widgets") and module != "rulescore.widgets"]
    cores = [module for module in widgets if not within(module, *THEIR_WIDGETS)]
    built_on = [*BUILT_ON_THE_CORE, *THEIR_WIDGETS]
    assert [(user, used) for user in cores for used in IMPORTS[user] if within(used, *built_on)] == []


def test_no_two_files_share_a_name_but_the_two_systems_halves():
    names = Counter(path.stem for path in FILES.values())
    assert {name for name, uses in names.items() if uses > 1} == {"__init__", "phases", "rounds"}


def test_there_are_no_import_circles():
    assert set(IMPORTS) <= set(TopologicalSorter(IMPORTS).static_order())


def test_only_the_rules_see_inside_the_engine():
    users = {user for user in IMPORTS if any(within(used, "core.rules.engine") for used in IMPORTS[user])}
    assert {LAYERS[layer(user)] for user in users} == {"core.rules"}


@pytest.mark.parametrize("core", ["model", "rules"])
def test_the_core_needs_only_the_standard_library(core):
    used = {each.split(".")[0] for user in IMPORTS if within(user, f"core.{core}") for each in IMPORTS[user]}
    assert used - {"rulescore"} <= sys.stdlib_module_names


def test_a_class_name_has_one_meaning():
    """A widget may share the name of what it shows, as `Race` does, so the widgets are counted apart."""
    names = Counter()
    for module, path in FILES.items():
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                names[node.name, module.startswith("rulescore.widgets")] += 1
    assert [name for (name, _), uses in names.items() if uses > 1] == []


def test_only_the_readers_of_files_import_the_upgrades():
    users = {user for user in IMPORTS if any(within(used, "core.files.older") for used in IMPORTS[user])}
    outside = {user for user in users if not within(user, "core.files.older")}
    assert outside == {"rulescore.core.files.costs_file", "rulescore.core.files.scenario_reader"}
