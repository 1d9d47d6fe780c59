"""Working widgets by their labels, through the messages that a browser would send."""

import json
import re
from itertools import count

from markupsafe import Markup

from rulescore.widgets import Slider
from rulescore.widgets.kit.view import View

_gestures = count(1)
CHART = re.compile(r'<script type="application/json">(.*?)</script>')


def views_in(widget, hidden_too=False, kind=View):
    if isinstance(widget, kind):
        yield widget
    elif hidden_too or "rs-hidden" not in widget._dom_classes:
        for child in getattr(widget, "children", ()):
            yield from views_in(child, hidden_too, kind)


class Driver:
    def __init__(self, *widgets):
        self.widgets = widgets
        self.downloads = {}

    @property
    def views(self):
        return [view for widget in self.widgets for view in views_in(widget)]

    def find(self, name, *kinds):
        """The view, key and control. A message's buttons come first, as they lie over the page."""
        found = [
            (view, key, control)
            for view in self.views
            for key, control in view.controls.items()
            if control.name == name and (not kinds or control.kind in kinds)
        ]
        assert found, f"no {' or '.join(kinds) or 'control'} is called {name!r}; there are {self.names}"
        return next((each for each in found if each[0].notice and name in each[0].notice.answers), found[0])

    @property
    def names(self):
        """Of the controls that can be used: a disabled button is not among them."""
        return [control.name for view in self.views for control in view.controls.values()]

    def send(self, view, key, *value, buffers=()):
        for other in self.views:
            if other is not view and other.notice:
                other.act(lambda: None)
        view.download = self.downloads.__setitem__
        view.receive({"key": key} | ({"value": value[0]} if value else {}), list(buffers))

    def click(self, *names):
        for name in names:
            view, key, _ = self.find(name, "button")
            self.send(view, key)

    def enter(self, name, value):
        """Type in a field, tick a box, or pick the shortest option that starts with `value`."""
        view, key, control = self.find(name, "field", "entry", "select", "checkbox")
        if control.kind == "select":
            value = self._option(view, key, value)
        self.send(view, key, value)

    def type(self, name, text):
        """In the entry box, without pressing Enter."""
        view, key, _ = self.find(name, "line")
        self.send(view, key, text)

    @property
    def line(self):
        return Markup(re.search('data-line="(.*?)"', self.html)[1]).unescape()

    @property
    def offers(self):
        """What each of the entry box's chips would put in it."""
        chips = re.findall('data-fill="(.*?)">(.*?)</button>', self.html)
        return {Markup(label).unescape(): Markup(text).unescape() for text, label in chips}

    def tap(self, name, *labels):
        for label in labels:
            if label in self.names:
                self.click(label)
            else:
                assert label in self.offers, f"after {self.line!r} there are {list(self.offers)} and {self.names}"
                self.type(name, self.offers[label])

    def options(self, name):
        view, key, _ = self.find(name, "select")
        return self._options(view, key)

    def _options(self, view, key):
        listed = re.search(rf'data-key="{re.escape(Markup.escape(key))}"[^>]*>(.*?)</select>', view.content.decode())
        return [Markup(label).unescape() for label in re.findall('<option value="(.*?)">', listed[1])]

    def _option(self, view, key, start):
        return min((label for label in self._options(view, key) if label.startswith(start)), key=len)

    def submit(self, button, answers=None):
        """Fill in a form. What `answers` leaves out stays as the form shows it."""
        view, key, _ = self.find(button, "form")
        pattern = rf'<(\w+) [^>]*data-key="{re.escape(Markup.escape(key))}/(.*?)" data-on="submit" data-value="(.*?)"'
        sent, answers = {}, dict(answers or {})
        for element, label, shown in re.findall(pattern, view.content.decode()):
            label = Markup(label).unescape()
            sent[label] = answers.pop(label, Markup(shown).unescape())
            if element == "select":
                sent[label] = self._option(view, f"{key}/{label}", sent[label])
        assert not answers, f"the form asks only {list(sent)}"
        self.send(view, key, sent)

    def stock_slider(self, start_of_name):
        sliders = (slider for widget in self.widgets for slider in views_in(widget, kind=Slider))
        return next((slider for slider in sliders if slider.description.startswith(start_of_name)), None)

    def value(self, name):
        if slider := self.stock_slider(name):
            return f"{slider.value:g}"
        return self.find(name, "field", "select", "checkbox", "slider")[2].value

    def drag(self, start_of_name, *values):
        if slider := self.stock_slider(start_of_name):
            for value in values:
                slider.set_state({"value": value})
            return
        gesture = next(_gestures)
        name = next(name for name in self.names if name.startswith(start_of_name))
        view, key, _ = self.find(name, "slider")
        for value in values:
            self.send(view, key, {"amount": value, "gesture": gesture})

    def upload(self, name, data, size=None, button=None):
        button = button or next(c.name for view in self.views for c in view.controls.values() if c.kind == "upload")
        view, key, _ = self.find(button, "upload")
        self.send(view, key, {"name": name, "size": size or len(data)}, buffers=[memoryview(data)])

    def click_chart(self, x, y, place=0):
        charts = [(view, key) for view in self.views for key, c in view.controls.items() if c.kind == "chart"]
        self.send(*charts[place], {"x": x, "y": y})

    @property
    def html(self):
        return "".join(view.content.decode() for view in self.views).replace("\N{NO-BREAK SPACE}", " ")

    @property
    def charts(self):
        return [json.loads(source) for source in CHART.findall(self.html)]

    @property
    def text(self):
        words = re.sub(r"<(script|select|datalist)\b.*?</\1>", "", self.html)
        return Markup(words.replace("<", " <")).striptags()
