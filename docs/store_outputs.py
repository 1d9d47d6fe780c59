"""Run notebooks and store their plain cells' outputs: `python -m docs.store_outputs NOTEBOOK...`.

A stored widget would reopen as "model not found", so a widget's cell is tagged for nbval to run but not compare, and
keeps only a picture of its first chart. Plain charts get a picture too, since GitHub does not draw plotly's figures.
"""

import base64
import io
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import ipywidgets
import nbformat
from IPython import get_ipython
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import sync_playwright

from rulescore.app.notebooks import PLOTLY
from rulescore.core.views import drawing, markup
from rulescore.widgets.kit.view import View
from tests.browser.harness import CHROMIUM

ROOT = Path(__file__).resolve().parents[1]
WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGETS_CHART = "application/json"
UNCOMPARED = "nbval-ignore-output"
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
PRELUDE = "--IPKernelApp.exec_lines=__import__('docs.store_outputs').store_outputs.show_widgets_charts()"
COLOURS = 48
DRAW = "([chart, width]) => Plotly.toImage(chart, { format: 'png', width, height: chart.layout.height ?? 400 })"


def _charts(widget: ipywidgets.Widget) -> Iterator[drawing.Chart]:
    if isinstance(widget, View) and widget.figure:
        yield json.loads(widget.figure.to_json())
    for child in getattr(widget, "children", ()):
        yield from _charts(child)


def show_widgets_charts() -> None:
    """Run in the kernel, so that a widget's output carries its first chart."""
    formatter = get_ipython().display_formatter.formatters[WIDGETS_CHART]
    formatter.for_type(ipywidgets.Widget, lambda widget: next(_charts(widget), None))


def _small(address: str) -> str:
    """A chart has few colours, and with a palette its PNG is a third of the size."""
    image, out = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))), io.BytesIO()
    image.convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(out, "png", optimize=True)
    return base64.b64encode(out.getvalue()).decode()


def pictures(charts: list[drawing.Chart]) -> list[str]:
    if not charts:
        return []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.add_script_tag(content=markup.plotly_script())
        return [_small(page.evaluate(DRAW, [chart, drawing.WIDTH])) for chart in charts]


def store_outputs(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    notebook.metadata = {"kernelspec": KERNEL}
    client = NotebookClient(notebook, store_widget_state=False, record_timing=False, extra_arguments=[PRELUDE])
    client.execute(cwd=path.parent)
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    charted = []
    for number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{number}"
        tags = [tag for tag in cell.metadata.pop("tags", []) if tag != UNCOMPARED]
        shown = [output.data for output in cell.get("outputs", []) if "data" in output]
        if any(WIDGET in data for data in shown):
            charts = [data[WIDGETS_CHART] for data in shown if WIDGETS_CHART in data]
            cell.outputs = [nbformat.v4.new_output("display_data") for _ in charts]
            charted += zip((output.data for output in cell.outputs), charts, strict=True)
            tags.append(UNCOMPARED)
        else:
            charted += [(data, data[PLOTLY]) for data in shown if PLOTLY in data]
        if tags:
            cell.metadata["tags"] = tags
    for (data, _), picture in zip(charted, pictures([chart for _, chart in charted]), strict=True):
        data["image/png"] = picture
    nbformat.write(notebook, path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"RULESCORE_FOLDER": scratch, "PYTHONPATH": str(ROOT)}
        for name in sys.argv[1:]:
            store_outputs(Path(name))
