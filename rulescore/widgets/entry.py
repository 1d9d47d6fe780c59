"""The one box for a step or an event. It completes a line, and shows how it reads before it is taken."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake, Played, Problem, ScenarioError
from rulescore.core.model.scenario import Event, Scenario
from rulescore.core.model.steps import Act, Price, Step, Unread
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.completing import Completion, completions
from rulescore.core.notation.hints import with_hints
from rulescore.core.notation.implied_effects import implied_effect
from rulescore.core.notation.spelling import as_an_act, respell, respell_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.simulate import simulate
from rulescore.core.views.markup import tag
from rulescore.core.views.readings import additions
from rulescore.widgets.kit.controls import Control, Controls, row

Draft: TypeAlias = Sequence[Step] | Event
UNFOLDED = 8  # completions; the rest go under "more"
# Each is accepted, since a plan may be played in both systems, but is not worth offering.
OTHER_SYSTEMS = {"phases": r"round\b", "rounds": r"(?:aim|with aim|snap shot|phase)\b"}
NUMBER = r"([\d.]+(?:[,/]\d+)?)"  # such as 2.5, 2,5 or 1/2
ACT_TIMES = [Price(Fraction(amount), "s") for amount in (1, 2, 3, 5, 10, 30)]


class Purpose(NamedTuple):
    """What the box is for, where it stands."""

    label: str
    example: str
    starts: tuple[Literal["step", "event"], ...]
    read: Callable[[str, Vocabulary], Any]  # gives a Line
    change: Callable[[Scenario, Any], Scenario]  # puts that Line in
    take: Callable[[Any], object] | None = None  # in place of an edit, which can also keep a line with a mistake


class Trial(NamedTuple):
    readings: Sequence[str] = ()
    problem: Problem | None = None
    played: Played | None = None


def _chip(label: str, text: str) -> Markup:
    return tag("button", label, type="button", data_fill=text)


def _is_whole(line: Draft, words: Vocabulary) -> bool:
    if isinstance(line, Event):
        return event_reader.accepted(line.text, words)
    return all(step_reader.accepted(step.text, words) for step in line)


def _with_step(line: Draft, place: int, step: Step, words: Vocabulary) -> str:
    mended = list(line.steps if isinstance(line, Event) else line)
    mended[place] = step
    if isinstance(line, Event):
        return respell_event(replace(line, steps=tuple(mended)), words).text
    return "; ".join(step.text for step in mended)


def _with_effects(line: Draft, words: Vocabulary) -> Iterator[str]:
    """The line again for each act that only takes time, but sounds as if it should do more."""
    for place, step in enumerate(line.steps if isinstance(line, Event) else line):
        act = step_reader.unlisted(step, words)
        if act and act.price and not act.effect and (effect := implied_effect(act.name, words.guns.values())):
            yield _with_step(line, place, respell(replace(step, act=replace(act, effect=effect)), words), words)


def _uses(lines: Iterable[str]) -> list[Markup]:
    return [_chip(f"Use “{line}”", line) for line in lines]


def _number_pad(text: str, words: Vocabulary) -> Markup:
    """A phone's keys for changing the line's last number, if it has one. The 2 of "Guard 2" is no number."""
    names = [*words.names.values(), *words.sides.values(), *words.guns.values(), *words.marks]
    numbered = sorted((name for name in names if re.search(r"\d", name)), key=len, reverse=True)
    # It matches a name or else a number, and captures only the number. entry.js reads the line with it too.
    pattern = "|".join([*map(re.escape, numbered), NUMBER])
    if not any(re.findall(pattern, text, re.IGNORECASE)):
        return Markup()
    keys = (tag("button", key, type="button", data_digit=key, aria_label=f"Key {key}") for key in "1234567890.")
    return tag("div", tag("small", "Change the last number:"), row(*keys), css="rs-pad", data_pattern=pattern)


class EntryBox:
    def __init__(self, fight: Live) -> None:
        self._fight = fight
        self._text, self._unfolded = "", False
        self._refusal: Problem | None = None
        self._offered: tuple[object, list[Completion]] = (None, [])

    @property
    def _words(self) -> Vocabulary:
        return Vocabulary.of(self._fight.scenario, self._fight.own_acts.values())

    def _typed(self, text: str) -> None:
        if text != self._text:
            self._text, self._unfolded, self._refusal = text, False, None

    def _unfold(self) -> None:
        self._unfolded = not self._unfolded

    def _completions(self, purpose: Purpose, words: Vocabulary, who: str) -> list[Completion]:
        """An empty box is drawn again at each notch of a slider, and then depends only on the fight's names."""
        asked = (self._text, who, words.names, words.sides, words.guns, words.marks, words.costs)
        if self._text or asked != self._offered[0]:
            found = {each.text: each for start in purpose.starts for each in completions(self._text, words, start, who)}
            self._offered = (asked, list(found.values()))
        foreign = OTHER_SYSTEMS[self._fight.scenario.system]
        return [each for each in self._offered[1] if not re.match(foreign, each.label)]

    def _trial(self, purpose: Purpose, line: Draft) -> Trial:
        """A figure that is still to be given, or a mistake elsewhere, is no fault of the line."""
        before = after = self._fight.scenario
        try:
            after = self._fight.with_acts(purpose.change(before, line), before)
            return Trial(additions(before, simulate(after)))
        except Played as played:
            return Trial(problem=Problem("", played.why, f"To change it, Rewind to {played.goal}."), played=played)
        except ScenarioError as error:
            known = {problem.field for problem in self._fight.problems}
            if faults := [each for each in error.problems if each.field not in known and not each.need]:
                return Trial(problem=with_hints(after, faults[:1])[0])
            if needs := [each for each in error.problems if each.field not in known]:
                return Trial([f"Its time is not known yet: {needs[0].why}."])
            return Trial(["Its time is not known until the rest is mended."])

    def _take(self, purpose: Purpose, text: str, anyway: bool = False) -> None:
        self._typed(text)
        line = purpose.read(text, self._words)
        try:
            if not line:
                raise Mistake("there is no step here", "Type one, or tap what comes first.")
            trial = self._trial(purpose, line)
            if trial.played:
                self._fight.offer_rewind(trial.played.since)
            if trial.problem and not anyway:
                raise ScenarioError([trial.problem])
            (purpose.take or partial(self._fight.edit, purpose.change))(line)
        except ScenarioError as error:
            self._refusal = error.problems[0]
            raise
        self._typed("")

    def draw(self, ui: Controls, purpose: Purpose, who: str = "") -> Markup:
        """`who` is the one whose steps it takes."""
        label, words = purpose.label, self._words
        offers = self._completions(purpose, words, who)
        line = purpose.read(self._text, words) if self._text.strip() else None
        trial = self._trial(purpose, line) if line else Trial()
        # A line that is half-typed is not wrong until Enter is pressed.
        half_typed = line and trial.problem and offers and not _is_whole(line, words)
        problem = self._refusal or (None if half_typed else trial.problem)
        if line and problem:
            reading = self._ways_out(ui, purpose, line, problem, words)
        elif line and trial.readings:
            reading = Markup().join(tag("p", each) for each in trial.readings)
            reading += row(*_uses(_with_effects(line, words)), css="rs-offers")
        else:
            reading = tag("small", "Type it, or tap what comes next.")
        box = tag(
            "input",
            autocomplete="off",
            autocapitalize="none",
            spellcheck="false",
            enterkeyhint="enter",
            placeholder=purpose.example,
            aria_label=label,
            data_key=ui.add(f"{label}/text", Control("line", label, self._typed)),
            data_subject=who,
        )
        take = ui.add(label, Control("entry", label, partial(self._take, purpose), explains=True))
        back = tag("button", "⌫", type="button", aria_label="Take back the last tap", data_back=True)
        enter = tag("button", "Enter", type="button", css="rs-primary" if trial.readings else "", data_take=take)
        return tag(
            "div",
            row(tag("label", tag("span", label), box, css="rs-field rs-grow"), back, enter),
            _number_pad(self._text, words),
            tag("div", reading, css="rs-reading", aria_live="polite"),
            self._offers(ui, offers),
            css="rs-entry-box",
            data_line=self._text,
            data_unfinished=bool(half_typed),
        )

    def _offers(self, ui: Controls, offers: Sequence[Completion]) -> Markup:
        shown = offers if len(offers) <= 2 * UNFOLDED else offers[:UNFOLDED]
        groups: dict[str, list[Markup]] = {}
        for offer in offers[len(shown) :]:
            groups.setdefault(offer.group, []).append(_chip(offer.label, offer.text))
        more = ui.button("more…", self._unfold, pressed=self._unfolded, css="rs-fold") if groups else None
        chips = row(*(_chip(offer.label, offer.text) for offer in shown), more, css="rs-offers")
        if not self._unfolded:
            return chips
        rest = (tag("small", group) + row(*each, css="rs-offers") for group, each in groups.items())
        return chips + tag("div", *rest, css="rs-unfolded")

    def _ways_out(self, ui: Controls, purpose: Purpose, line: Draft, problem: Problem, words: Vocabulary) -> Markup:
        """Why the line is refused, the lines that it may have meant, and the offer to make its words an act."""
        hints, place = list(problem.hints), problem.order
        match problem.field:
            case ("combatants", int(index), "plan", int(position)):
                place = position - len(self._fight.scenario.combatants[index].plan)
                hints = [_with_step(line, place, step_reader.read_step(hint, words), words) for hint in hints]
            case _ if not isinstance(line, Event):
                # Orders are kept as an event, but the box holds only their steps.
                hints = ["; ".join(step.text for step in event_reader.read_event(hint, words).steps) for hint in hints]
        apart = re.sub(r"(?i),? (?:and then|and|then) |, (?![^(]*\))", "; ", self._text)
        if apart != self._text and _is_whole(step_reader.read_steps(apart, words), words):
            hints = [apart]
        buttons = _uses(hints)
        times = [] if place is None else self._as_an_act(line, place, words)
        if self._refusal and purpose.take is None and problem.field and not self._fight.scenario.in_play:
            keep = Control("entry", "Keep it, to mend later", partial(self._take, purpose, anyway=True), explains=True)
            buttons.append(tag("button", keep.name, type="button", data_take=ui.add("anyway", keep)))
        return Markup().join(
            [
                tag("p", problem.advice, css="rs-error" if self._refusal else "rs-quiet"),
                row(*buttons, css="rs-offers"),
                tag("p", "Make it an act? How long does it take?") + row(*times, css="rs-offers") if times else "",
            ]
        )

    def _as_an_act(self, line: Draft, place: int, words: Vocabulary) -> list[Markup]:
        step = (line.steps if isinstance(line, Event) else line)[place]
        act = step.act
        if isinstance(act, Act) and step_reader.unlisted(step, words):
            timed = [respell(replace(step, act=replace(act, price=time)), words) for time in ACT_TIMES]
        elif isinstance(act, Unread) and "(" not in step.text:
            timed = [as_an_act(step.text, time, words) for time in ACT_TIMES]
        else:
            return []
        return [
            _chip(str(time), _with_step(line, place, each, words)) for time, each in zip(ACT_TIMES, timed, strict=True)
        ]
