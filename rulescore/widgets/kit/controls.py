"""Buttons, fields and sliders as HTML.

Each control has a key, which names the thing that it acts on. So input for something that has moved follows it, and
input for something that has gone is dropped. The browser's half is static/inputs.js.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from markupsafe import Markup

from rulescore.core.files import disk
from rulescore.core.model.problems import Problem
from rulescore.core.views.drawing import Chart
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.identities import Identities

T = TypeVar("T")
Name = TypeVar("Name", bound=str)
Options = Sequence[tuple[str, T]]  # each a label, and the value that it stands for
UPLOAD_MEGABYTES = 20
ARIA_PRESSED = {True: "true", False: "false", None: None}


class Control(NamedTuple):
    """What the kernel keeps of a control that it has drawn."""

    kind: str
    name: str  # what a screen reader calls it
    act: Callable[..., object]  # is given what the browser sends
    value: str = ""  # what it showed

    @property
    def explains(self) -> bool:
        """Whether it has room for a refusal beside it."""
        return self.kind in ("field", "form", "entry")


class Refusal(NamedTuple):
    """Text that a control did not take, and why."""

    typed: Any
    problem: Problem
    value: str  # the refusal lasts while the control would show this


def same(names: Iterable[Name]) -> list[tuple[str, Name]]:
    """Options that stand for themselves."""
    return [(name, name) for name in names]


def row(*parts: object, css: str = "") -> Markup:
    return tag("div", *parts, css=f"rs-row {css}")


def stack(*parts: object, css: str = "") -> Markup:
    return tag("div", *parts, css=f"rs-stack {css}")


def kept_place(name: str, chooser: Markup) -> Markup:
    """A list or a row of toggles that says where the user is, and so is put back after a reload."""
    return tag("div", chooser, css="rs-place-kept", data_place=name)


def _options(labels: Iterable[str]) -> list[Markup]:
    return [tag("option", label, value=label) for label in labels]


def _grouped(labels: Iterable[str], groups: Sequence[str]) -> list[Markup]:
    def heading(label: str) -> str:
        return max((name for name in groups if label.startswith((f"{name} ", f"{name}:"))), key=len, default="")

    listed = []
    for name, members in groupby(labels, heading):
        if name:
            listed.append(tag("optgroup", *_options(members), label=name))
        else:
            listed += _options(members)
    return listed


def _input(element: str, key: str, name: str, on: str, value: object, *content: object, **more: Any) -> Markup:
    """An element that inputs.js looks after. `on` says when it hands over its value."""
    return tag(element, *content, aria_label=name, data_key=key, data_on=on, data_value=value, **more)


def _label_of(options: Options[T], value: T) -> str:
    return next((label for label, each in options if each == value), "")


def _caption(label: str, name: str = "") -> Markup:
    """The words beside a control: its label, unless it has a name in place of one."""
    if name:
        return Markup()
    return tag("span", label)


class Controls:
    """Makes the controls of one drawing. Given a `name`, a control is called that, and its `label` is not shown."""

    def __init__(self, identities: Identities, refusals: Mapping[str, Refusal]) -> None:
        self.made: dict[str, Control] = {}  # by key
        self.charts: list[Chart] = []
        self._identities = identities
        self._refusals = refusals
        self._scope = ""  # how the keys of the controls now being drawn begin
        self._subject = ""  # what those controls are about, in names that outlast a reload

    def add(self, label: str, control: Control) -> str:
        """Keep a control, and return its key."""
        key = f"{self._scope}/{label}"
        while key in self.made:
            key += "+"
        self.made[key] = control
        return key

    def each(self, name: str, items: Sequence[T], draw: Callable[[int, T], Markup]) -> list[Markup]:
        """Draw a list. An item's controls stay its own when it is moved, changed, or others go."""
        numbers = self._identities.of(f"{self._scope}/{name}", items)
        drawn = []
        for place, item in enumerate(items):
            subject = str(getattr(item, "name", place))
            drawn.append(self.about(subject, partial(draw, place, item), key=f"{name}#{numbers[place]}"))
        return drawn

    def about(self, subject: str, draw: Callable[[], Markup], key: str = "") -> Markup:
        """Draw controls that belong to one thing, and are told from others by its name, or by `key`."""
        outer = self._scope, self._subject
        self._scope += f"/{key or subject}"
        self._subject += f"/{subject}"
        drawn = draw()
        self._scope, self._subject = outer
        return drawn

    def keyed(self, element: str, *parts: object, css: str = "") -> Markup:
        """The element that holds one item of `each`."""
        return tag(element, *parts, css=css, data_key=self._scope)

    def grid(
        self,
        name: str,
        items: Sequence[T],
        cells: Callable[[int, T], Sequence[object]],
        header: Sequence[str] = (),
        css: str = "",
    ) -> Markup:
        """A table with a row for each item. `cells` is given the item's place and the item."""

        def draw(place: int, item: T) -> Markup:
            return self.keyed("tr", *(tag("td", cell) for cell in cells(place, item)))

        def heading(text: str) -> Markup:
            element = "th" if text else "td"  # screen readers object to an empty heading
            return tag(element, text)

        head = None
        if header:
            head = tag("thead", tag("tr", *map(heading, header)))
        body = tag("tbody", *self.each(name, items, draw))
        return tag("div", tag("table", head, body), css=f"rs-grid {css}")

    def button(
        self,
        label: str,
        action: Callable[[], object] | None,
        *,
        name: str = "",
        primary: bool = False,
        pressed: bool | None = None,
        repeats: bool = False,
        css: str = "",
    ) -> Markup:
        """A button, which is disabled if it has no `action`. Unless it `repeats`, a double-click is one click."""
        button = partial(tag, "button", label, type="button", aria_label=name or None)
        if action is None:
            return button(disabled=True, css=css)
        if primary:
            css = f"rs-primary {css}"
        key = self.add(label, Control("button", name or label, action))
        on = "repeat" if repeats else "click"
        return button(css=css, aria_pressed=ARIA_PRESSED[pressed], data_key=key, data_on=on)

    def toggles(
        self, label: str, options: Options[T], value: T, change: Callable[[T], object], css: str = "", most: int = 99
    ) -> Markup:
        """A button for each option, with the one for `value` pressed. Those past the first `most` go under More."""

        def toggle(words: str, each: T) -> Markup:
            return self.about(label, lambda: self.button(words, partial(change, each), pressed=each == value))

        buttons = [toggle(*option) for option in options]
        more = None
        if buttons[most:]:
            chosen = _label_of(options[most:], value)
            opener = f"More: {chosen}" if chosen else "More"
            more = tag("details", tag("summary", opener), tag("div", *buttons[most:]), css="rs-more")
        return tag("div", *buttons[:most], more, css=f"rs-toggles {css}", role="group", aria_label=label)

    def checkbox(self, label: str, value: bool, change: Callable[[bool], object], *, name: str = "") -> Markup:
        key = self.add(label, Control("checkbox", name or label, change, str(value)))
        box = _input("input", key, name or label, "change", str(value), type="checkbox")
        caption = None if name else label
        return tag("label", box, caption, css="rs-check")

    def select(
        self,
        label: str,
        options: Options[T],
        value: T,
        change: Callable[[T], object],
        *,
        name: str = "",
        css: str = "",
        groups: Sequence[str] = (),
    ) -> Markup:
        """A drop-down list. An option that starts with the name of one of the `groups` goes under that heading."""
        choices = dict(options)
        shown = _label_of(options, value)

        def choose(picked: str) -> None:
            if picked in choices:  # the list may have changed while the message was on its way
                change(choices[picked])

        key = self.add(label, Control("select", name or label, choose, shown))
        chooser = _input("select", key, name or label, "change", shown, *_grouped(choices, groups))
        return tag("label", _caption(label, name), chooser, css=f"rs-field {css}")

    def field(
        self,
        label: str,
        value: str,
        change: Callable[[str], object],
        *,
        name: str = "",
        problem: Problem | None = None,
        note: str = "",
        placeholder: str = "",
        suggestions: Sequence[str] = (),
        lines: int = 1,
        as_typed: bool = False,
        numeric: bool = False,
        css: str = "",
    ) -> Markup:
        """A text box, handed over on Enter or on leaving it or, with `as_typed`, at each pause. Refused text stays.

        For a `numeric` one, a phone shows its number keyboard, which has no letters and no minus.
        """
        key = self.add(label, Control("field", name or label, change, value))
        refusal = self._refusals.get(key)
        if refusal and refusal.value == value:
            value = refusal.typed
            problem = refusal.problem
        on = "typing" if as_typed else "leave"
        box = self._text_box(key, name or label, on, value, numeric, lines, placeholder=placeholder or None)
        if suggestions:
            box += tag("datalist", *_options(suggestions))
        html = tag("label", _caption(label, name), box)
        if problem:
            html += self.explain(problem, change)
            css += " rs-wrong"
        elif note:
            html += tag("small", note)
        return tag("div", html, css=f"rs-field {css}")

    def _text_box(self, key: str, name: str, on: str, value: str, numeric: bool, lines: int = 1, **more: Any) -> Markup:
        element = "input"
        if lines > 1:
            element = "textarea"
            more["rows"] = lines
        if numeric:
            more["inputmode"] = "decimal"
        return _input(element, key, name, on, value, data_subject=self._subject, autocomplete="off", **more)

    def explain(self, problem: Problem, accept: Callable[[str], object] | None = None) -> Markup:
        """Why a value is wrong and what to do. With `accept`, each of the problem's hints is a button that calls it."""
        html = tag("p", problem.advice, role="alert")
        if accept and problem.hints:
            html += row(*self.hint_buttons(problem, accept))
        return tag("div", html, css="rs-error")

    def hint_buttons(self, problem: Problem, accept: Callable[[str], object]) -> list[Markup]:
        return [self.button(f"Use “{hint}”", partial(accept, hint)) for hint in problem.hints]

    def form(
        self,
        name: str,
        questions: Mapping[str, str | Options[Any]],
        button: str,
        submit: Callable[[dict[str, Any]], object],
        css: str = "",
        numeric: bool = False,
    ) -> Markup:
        """Several questions, handed over together by Enter or the button.

        Under its label, each question is a text box's starting value, or a list's options.
        """

        def take(sent: dict[str, str]) -> None:
            answers = {}
            for label, asked in questions.items():
                answer = sent.get(label, "").strip()
                if not isinstance(asked, str):
                    _, first_value = asked[0]
                    answer = dict(asked).get(answer, first_value)
                answers[label] = answer
            submit(answers)

        key = self.add(name, Control("form", button, take))
        boxes = [self._question(f"{key}/{label}", label, asked, numeric) for label, asked in questions.items()]
        html = row(*boxes, tag("button", button, type="submit", css="rs-primary"), css="rs-questions")
        if key in self._refusals:
            html += self.explain(self._refusals[key].problem)
        return tag("form", html, css=css, data_key=key)

    def _question(self, key: str, label: str, asked: str | Options[Any], numeric: bool) -> Markup:
        if isinstance(asked, str):
            box = self._text_box(key, label, "submit", asked, numeric)
        else:
            labels = [words for words, _ in asked]
            box = _input("select", key, label, "submit", labels[0], *_options(labels))
        return tag("label", _caption(label), box, css="rs-field")

    def slider(
        self,
        label: str,
        move: Callable[[Fraction, object], object],
        *,
        value: Fraction | int,
        shown: str,
        low: Fraction | int,
        high: Fraction | int,
        step: Fraction | int = 1,
        key: str = "",
    ) -> Markup:
        """A slider, with its value in words as `shown`. `move` is given a new value and the drag that it is part of."""
        key = key or label

        def slide(sent: dict[str, float]) -> None:
            amount = Fraction(sent["amount"]).limit_denominator(1000)
            move(min(amount, Fraction(high)), (key, sent["gesture"]))

        added = self.add(key, Control("slider", label, slide, str(value)))
        track = {"min": float(low), "max": float(high), "step": float(step), "disabled": high == low}
        handle = _input("input", added, label, "slide", float(value), type="range", aria_valuetext=shown, **track)
        return tag("div", tag("label", label, handle), tag("b", shown), css="rs-slider")

    def upload(self, label: str, accept: str, take: Callable[[bytes, str], object]) -> Markup:
        """A button that asks for a file. `take` is given its bytes and its name.

        The browser sends only the name and size of a file past the limit, which would drop the connection.
        """

        def receive(file: dict[str, Any], data: bytes = b"") -> None:
            disk.within(file["size"], UPLOAD_MEGABYTES, "an upload", file["name"])
            take(data, file["name"])

        key = self.add(label, Control("upload", label, receive))
        limit = UPLOAD_MEGABYTES * disk.MEGABYTE
        chooser = tag("input", type="file", accept=accept, hidden=True, data_key=key, data_on="file", data_limit=limit)
        return tag("span", tag("button", label, type="button", data_on="browse"), chooser)

    def chart(self, chart: Chart, label: str, click: Callable[[float, float], object] | None = None) -> Markup:
        """A chart, for chart.js to draw. `click` is given where on the axes the pointer was."""

        def clicked(point: dict[str, float]) -> None:
            if click:
                click(point["x"], point["y"])

        key = self.add("chart", Control("chart", label, clicked))
        self.charts.append(chart)
        data = Markup(json.dumps(chart, separators=(",", ":")).replace("<", "\\u003c"))  # so no text ends the script
        content = tag("script", data, type="application/json")
        return tag("div", content, css="rs-chart", role="img", aria_label=label, data_key=key, data_click=bool(click))
