"""Runs in the visitor's browser, in place of a Jupyter kernel: it runs one notebook and carries its widgets' messages.

It is imported there on its own, as `kernel`, and knows nothing of the rest of the package.
"""

import ast
import json
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import comm
from comm.base_comm import BaseComm

Post = Callable[[str, list[bytes]], None]  # sends the page a message's JSON and its binary buffers


def _do_without_ipython() -> None:
    """Installs a dummy IPython, which saves a download of several megabytes.

    ipywidgets imports these names, but uses them only when it runs under the real IPython.
    """
    stand_in = ModuleType("IPython")
    vars(stand_in).update(get_ipython=lambda: None, display=None, clear_output=None, InteractiveShell=None)
    for name in ("IPython", "IPython.display", "IPython.core", "IPython.core.interactiveshell"):
        sys.modules[name] = stand_in


def connect(post: Post) -> None:
    """Makes every widget send its messages to the page through `post`."""

    class PageComm(BaseComm):
        def publish_msg(
            self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **keys: Any
        ) -> None:
            message = {"type": msg_type, "id": self.comm_id, "data": data, "metadata": metadata}
            post(json.dumps(message), [bytes(buffer) for buffer in buffers or ()])

    _do_without_ipython()
    comm.create_comm = PageComm


def run(notebook: str) -> str:
    """Run the notebook's code, and give the id of the widget that it ends with."""
    cells = json.loads(notebook)["cells"]
    code = ast.parse("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"))
    last_expression = code.body.pop()
    namespace = vars(sys.modules["__main__"])
    exec(compile(code, "<notebook>", "exec"), namespace)
    return str(eval(ast.unparse(last_expression), namespace).model_id)


def receive(comm_id: str, data: str, buffers: Any) -> None:
    """Passes a message from the page to its widget. `buffers` is a JavaScript array, as Pyodide wraps it."""
    message = {"content": {"comm_id": comm_id, "data": json.loads(data)}, "buffers": buffers.to_py()}
    comm.get_comm_manager().comm_msg(None, "", message)  # type: ignore[arg-type]
