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

Post = Callable[[str, list[bytes]], None]


def _do_without_ipython() -> None:
    """ipywidgets imports these names, and uses them only under IPython, which is several megabytes."""
    stand_in = ModuleType("IPython")
    vars(stand_in).update(get_ipython=lambda: None, display=None, clear_output=None, InteractiveShell=None)
    for name in ("IPython", "IPython.display", "IPython.core", "IPython.core.interactiveshell"):
        sys.modules[name] = stand_in


def connect(post: Post) -> None:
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
    last = code.body.pop()
    names = vars(sys.modules["__main__"])
    exec(compile(code, "<notebook>", "exec"), names)
    return str(eval(ast.unparse(last), names).model_id)


def receive(comm_id: str, data: str, buffers: Any) -> None:
    message = {"content": {"comm_id": comm_id, "data": json.loads(data)}, "buffers": buffers.to_py()}
    comm.get_comm_manager().comm_msg(None, "", message)  # type: ignore[arg-type]
