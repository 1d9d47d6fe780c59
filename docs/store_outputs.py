"""Run notebooks and store their plain cells' outputs: `python -m docs.store_outputs NOTEBOOK...`.

A stored widget would reopen as "model not found", so a widget's cell is tagged for nbval to run but not compare.
"""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"
UNCOMPARED = "nbval-ignore-output"
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def store_outputs(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata = {"kernelspec": KERNEL}
    NotebookClient(notebook, store_widget_state=False, record_timing=False).execute(cwd=path.parent)
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{number}"
        tags = [tag for tag in cell.metadata.pop("tags", []) if tag != UNCOMPARED]
        if any(WIDGET in output.get("data", {}) for output in cell.get("outputs", [])):
            cell.outputs = []
            tags.append(UNCOMPARED)
        if tags:
            cell.metadata["tags"] = tags
    nbformat.write(notebook, path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["RULESCORE_FOLDER"] = scratch
        for name in sys.argv[1:]:
            store_outputs(Path(name))
