"""A package's public names, each imported when it is first used, so that a page loads only what it shows."""

import ast
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules


def on_demand(package: str, init_file: str) -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """A package's `__getattr__`, `__dir__` and `__all__`: the names that its `__init__.pyi` imports, and its parts."""
    stub = Path(init_file).with_suffix(".pyi")
    folders = [found.name for found in iter_modules([str(stub.parent)]) if found.ispkg]
    homes: dict[str, str] = {}  # the module that each name comes from
    for line in ast.parse(stub.read_bytes()).body:
        if isinstance(line, ast.ImportFrom):
            homes |= {alias.name: str(line.module) for alias in line.names}

    def find(name: str) -> object:
        if name in homes:
            return getattr(import_module(homes[name]), name)
        if name in folders:
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find, lambda: [*homes, *folders], list(homes)
