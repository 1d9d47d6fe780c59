"""Buttons, fields and sliders as HTML. Each knows what it acts on, so input can never land on something else."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from markupsafe import Markup

from rulescore.core.files import disk
from rulescore.core.model.problems import Problem
from rulescore.core.views.drawing import Chart
from rulescore.core.views.markup import tag
from rulescore.widgets.kit.identities import Identities

T = TypeVar("T")
Name = TypeVar("Name", bound=str)
Options = Sequence[tuple[str, T]]
UPLOAD_MEGABYTES = 20


@dataclass(frozen=True)
class Control:
    kind: str
    name: str  # what a screen reader calls it
    act: Callable[..., object]
    value: str = ""  # what it showed
    explains: bool = False  # whether it has room for a refusal beside it


@dataclass(frozen=True)
class Refusal:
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


def _input(element: str, key: str, name: str, on: str, value: object, *content: object, **more: Any) -> Markup:
    """As inputs.js expects one: `on` is when it hands over its value."""
    return tag(element, *content, aria_label=name, data_key=key, data_on=on, data_value=value, **more)


def _label_of(options: Options[T], value: T) -> str:
    return next((label for label, each in options if each == value), "")


class Controls:
    """Makes the controls of one drawing. Given a `name`, a control is called that, and its `label` is not shown."""

    def __init__(self, identities: Identities, refusals: Mapping[str, Refusal]) -> None:
        self.made: dict[str, Control] = {}
        self.charts: list[Chart] = []
        self._identities, self._refusals = identities, refusals
        self._scope = self._subject = ""

    def add(self, label: str, control: Control) -> str:
        key = f"{self._scope}/{label}"
        while key in self.made:
            key += "+"
        self.made[key] = control
        return key

    def each(self, name: str, items: Sequence[T], draw: Callable[[int, T], Markup]) -> list[Markup]:
        """Draw a list. An item's controls stay its own when it is moved, changed, or others go."""
        keys = self._identities.of(f"{self._scope}/{name}", items)
        return [
            self.about(str(getattr(item, "name", place)), partial(draw, place, item), key=f"{name}#{keys[place]}")
            for place, item in enumerate(items)
        ]

    def about(self, subject: str, draw: Callable[[], Markup], key: str = "") -> Markup:
        """Draw controls that belong to one thing, and are told from others by its name."""
        outer = self._scope, self._subject
        self._scope, self._subject = f"{self._scope}/{key or subject}", f"{self._subject}/{subject}"
        drawn = draw()
        self._scope, self._subject = outer
        return drawn

    def keyed(self, element: str, *parts: object, css: str = "") -> Markup:
        """Within `each`: the element that holds one item."""
        return tag(element, *parts, css=css, data_key=self._scope)

    def grid(
        self,
        name: str,
        items: Sequence[T],
        cells: Callable[[int, T], Sequence[object]],
        header: Sequence[str] = (),
        css: str = "",
    ) -> Markup:
        def draw(place: int, item: T) -> Markup:
            return self.keyed("tr", *(tag("td", cell) for cell in cells(place, item)))

        head = tag("thead", tag("tr", *(tag("th" if text else "td", text) for text in header))) if header else None
        return tag("div", tag("table", head, tag("tbody", *self.each(name, items, draw))), css=f"rs-grid {css}")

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
        """With no `action` it is disabled. Unless it `repeats`, a double-click is one click."""
        if action is None:
            return tag("button", label, type="button", disabled=True, aria_label=name or None, css=css)
        return tag(
            "button",
            label,
            type="button",
            css=f"rs-primary {css}" if primary else css,
            aria_label=name or None,
            aria_pressed=None if pressed is None else str(pressed).lower(),
            data_key=self.add(label, Control("button", name or label, action)),
            data_on="repeat" if repeats else "click",
        )

    def toggles(
        self, label: str, options: Options[T], value: T, change: Callable[[T], object], css: str = "", most: int = 99
    ) -> Markup:
        """Those past the first `most` are put under More."""

        def toggle(words: str, each: T) -> Markup:
            return self.about(label, lambda: self.button(words, partial(change, each), pressed=each == value))

        buttons = [toggle(*option) for option in options]
        if buttons[most:]:
            chosen = _label_of(options[most:], value)
            opener = tag("summary", f"More: {chosen}" if chosen else "More")
            buttons[most:] = [tag("details", opener, tag("div", *buttons[most:]), css="rs-more")]
        return tag("div", *buttons, css=f"rs-toggles {css}", role="group", aria_label=label)

    def checkbox(self, label: str, value: bool, change: Callable[[bool], object], *, name: str = "") -> Markup:
        key = self.add(label, Control("checkbox", name or label, change, str(value)))
        box = _input("input", key, name or label, "change", str(value), type="checkbox")
        return tag("label", box, None if name else label, css="rs-check")

    def select(
        self, label: str, options: Options[T], value: T, change: Callable[[T], object], *, name: str = "", css: str = ""
    ) -> Markup:
        choices, shown = dict(options), _label_of(options, value)

        def choose(picked: str) -> None:
            if picked in choices:
                change(choices[picked])

        key = self.add(label, Control("select", name or label, choose, shown))
        chooser = _input("select", key, name or label, "change", shown, *_options(choices))
        return tag("label", None if name else tag("span", label), chooser, css=f"rs-field {css}")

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
        """Text handed over on Enter or on leaving it or, with `as_typed`, at each pause. Refused text stays.

        For a `numeric` one, a phone shows its number keyboard, which has no letters and no minus.
        """
        key = self.add(label, Control("field", name or label, change, value, explains=True))
        if (refusal := self._refusals.get(key)) and refusal.value == value:
            value, problem = refusal.typed, refusal.problem
        box = self._box(key, name or label, "typing" if as_typed else "leave", value, numeric, lines, placeholder)
        listed = tag("datalist", *_options(suggestions)) if suggestions else None
        caption = None if name else tag("span", label)
        below = self.explain(problem, change) if problem else tag("small", note) if note else None
        wrong = "rs-wrong" if problem else ""
        return tag("div", tag("label", caption, box, listed), below, css=f"rs-field {css} {wrong}")

    def _box(self, key: str, name: str, on: str, value: str, numeric: bool, lines: int = 1, hint: str = "") -> Markup:
        element, rows = ("textarea", lines) if lines > 1 else ("input", None)
        typing = {"autocomplete": "off", "inputmode": "decimal" if numeric else None, "placeholder": hint or None}
        return _input(element, key, name, on, value, rows=rows, data_subject=self._subject, **typing)

    def explain(self, problem: Problem, accept: Callable[[str], object] | None = None) -> Markup:
        """Why, what to do and, if there is somewhere to put them, a button for each hint."""
        hints = [self.button(f"Use “{hint}”", partial(accept, hint)) for hint in problem.hints] if accept else []
        return tag("div", tag("p", problem.advice, role="alert"), row(*hints) if hints else None, css="rs-error")

    def form(
        self,
        name: str,
        questions: Mapping[str, str | Options[Any]],
        button: str,
        submit: Callable[[dict[str, Any]], object],
        css: str = "",
        numeric: bool = False,
    ) -> Markup:
        """Each question is a text box's starting value, or options. Only Enter or the button hands them over."""

        def take(sent: dict[str, str]) -> None:
            answers = {}
            for label, asked in questions.items():
                given = sent.get(label, "").strip()
                answers[label] = given if isinstance(asked, str) else dict(asked).get(given, asked[0][1])
            submit(answers)

        key = self.add(name, Control("form", button, take, explains=True))
        asked = [self._question(f"{key}/{label}", label, each, numeric) for label, each in questions.items()]
        send = tag("button", button, type="submit", css="rs-primary")
        refusal = self._refusals.get(key)
        below = refusal and self.explain(refusal.problem)
        return tag("form", row(*asked, send, css="rs-questions"), below, css=css, data_key=key)

    def _question(self, key: str, label: str, asked: str | Options[Any], numeric: bool) -> Markup:
        if isinstance(asked, str):
            box = self._box(key, label, "submit", asked, numeric)
        else:
            box = _input("select", key, label, "submit", asked[0][0], *_options(words for words, _ in asked))
        return tag("label", tag("span", label), box, css="rs-field")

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
        """`move` is given the value and the drag that it is part of."""

        def slide(sent: dict[str, float]) -> None:
            amount = Fraction(sent["amount"]).limit_denominator(1000)
            move(min(amount, Fraction(high)), (key or label, sent["gesture"]))

        added = self.add(key or label, Control("slider", label, slide, str(value)))
        track = {"min": float(low), "max": float(high), "step": float(step), "disabled": high == low}
        handle = _input("input", added, label, "slide", float(value), type="range", aria_valuetext=shown, **track)
        return tag("div", tag("label", label, handle), tag("b", shown), css="rs-slider")

    def upload(self, label: str, accept: str, take: Callable[[bytes, str], object]) -> Markup:
        """A file past the limit is never sent: so large a message would drop the connection."""

        def receive(file: dict[str, Any], data: bytes = b"") -> None:
            disk.within(file["size"], UPLOAD_MEGABYTES, "an upload", file["name"])
            take(data, file["name"])

        key = self.add(label, Control("upload", label, receive))
        limit = UPLOAD_MEGABYTES * disk.MEGABYTE
        chooser = tag("input", type="file", accept=accept, hidden=True, data_key=key, data_on="file", data_limit=limit)
        return tag("span", tag("button", label, type="button", data_on="browse"), chooser)

    def chart(self, chart: Chart, label: str, click: Callable[[float, float], object] | None = None) -> Markup:
        """`click` is given where on the axes the pointer was."""
        key = self.add("chart", Control("chart", label, lambda point: click and click(point["x"], point["y"])))
        self.charts.append(chart)
        data = Markup(json.dumps(chart, separators=(",", ":")).replace("<", "\\u003c"))
        content = tag("script", data, type="application/json")
        return tag("div", content, css="rs-chart", role="img", aria_label=label, data_key=key, data_click=bool(click))
