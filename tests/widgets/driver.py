"""Working a page by its labels, through the messages that a browser would send."""

import json
from itertools import count

import ipywidgets as w
from markupsafe import Markup

from rulescore.widgets.browser import Chart, Entry, Sliders, Upload
from rulescore.widgets.grid import Grid

_moves = count(1)


class Driver:
    def __init__(self, page):
        self.page = page
        self.downloads = {}
        page.bridge.download = self.downloads.__setitem__

    def shown(self, kind, widget=None):
        widget = widget or self.page.box
        if "rs-hidden" not in widget._dom_classes:
            if isinstance(widget, kind):
                yield widget
            for child in getattr(widget, "children", ()):
                yield from self.shown(kind, child)

    def _cells(self):
        for grid in self.shown(Grid):
            for row in json.loads(grid.content)["rows"]:
                yield from ((grid, row["key"], cell) for cell in row["cells"])

    def cell(self, label):
        return next(cell for _, _, cell in self._cells() if cell["label"] == label)

    def _tell_grid(self, label, value=None):
        found = [each for each in self._cells() if each[2]["label"] == label]
        assert found, f"nothing on the page is labelled {label!r}"
        grid, key, cell = found[0]
        assert not cell["disabled"], f"{label!r} is disabled"
        grid._handle_custom_msg({"row": key, "column": cell["column"], "value": value}, [])

    def control(self, label, kind=w.DOMWidget):
        return next((each for each in self.shown(kind) if getattr(each, "description", "") == label), None)

    def click(self, *labels):
        for label in labels:
            toggles = next((each for each in self.shown(w.ToggleButtons) if label in each._options_labels), None)
            if button := self.control(label, w.Button):
                assert not button.disabled, f"{label!r} is disabled"
                button.click()
            elif toggles:
                toggles.label = label
            else:
                self._tell_grid(label)

    def enter(self, label, value):
        control = self.control(label, (w.Text, w.Textarea, w.Dropdown, w.Checkbox, Entry))
        if isinstance(control, Entry):
            control._handle_custom_msg({"text": value}, [])
        elif isinstance(control, w.Dropdown):
            control.label = next(each for each in sorted(control._options_labels, key=len) if each.startswith(value))
        elif control:
            control.value = value
        else:
            self._tell_grid(label, value)

    def slider(self, label):
        return next(
            item | {"bank": bank}
            for bank in self.shown(Sliders)
            for item in bank.state["items"]
            if item["label"].startswith(label)
        )

    def drag(self, label, *values):
        slider, gesture = self.slider(label), next(_moves)
        for value in values:
            slider["bank"].moved = {slider["key"]: {"value": value, "gesture": gesture, "number": next(_moves)}}

    def upload(self, name, data, size=None):
        next(self.shown(Upload))._handle_custom_msg({"name": name, "size": size or len(data)}, [memoryview(data)])

    @property
    def charts(self):
        return [json.loads(chart.figure) for chart in self.shown(Chart)]

    @property
    def text(self):
        words = [Markup(html.value.replace("<", " <")).striptags() for html in self.shown(w.HTML)]
        return " ".join(words + [f"{cell['value']} {cell['note']} {cell['error']}" for _, _, cell in self._cells()])

    def plan(self, name):
        return [step.text for step in self.page.scenario.combatant(name).plan]
