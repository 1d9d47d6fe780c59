"""Run by bundle.mjs under Pyodide. Compiling on import would take most of a visit's start."""

import marshal
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile, ZipInfo

# Large parts of the standard library that are for terminals, servers and developers.
UNUSED = (
    *("_pyrepl/", "multiprocessing/", "sqlite3/", "unittest/", "wsgiref/", "xmlrpc/", "http/cookiejar", "http/server"),
    *("bdb.", "doctest.", "ftplib.", "imaplib.", "mailbox.", "optparse.", "pdb.", "pickletools.", "pydoc.", "smtplib."),
)
# These read their own docstrings, or rely on their assertions.
KEPT_WHOLE = ("pyodide/", "_pyodide/", "ipywidgets/", "rulescore/", "xlrd/")
WITHOUT_DOCSTRINGS = 2  # as python -OO, which drops assertions too
BYTECODE_HEADER = MAGIC_NUMBER + bytes(12)  # a .pyc's flags, date and size, left blank


def precompile(source: str, target: str, is_stdlib: bool) -> None:
    with ZipFile(source) as sources, ZipFile(target, "w") as compiled:
        for name in sources.namelist():
            data = sources.read(name)
            if is_stdlib and name.startswith(UNUSED):
                continue
            if name.endswith(".py"):
                level = 0 if name.startswith(KEPT_WHOLE) else WITHOUT_DOCSTRINGS
                code = compile(data, name, "exec", dont_inherit=True, optimize=level)
                name, data = f"{name}c", BYTECODE_HEADER + marshal.dumps(code)
            # ZipInfo's date is fixed, so that the same sources give the same file.
            compiled.writestr(ZipInfo(name), data)
