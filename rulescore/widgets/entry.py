"""The one box for a step or an event. It completes a line, and shows how it reads before it is taken.

The text belongs to the browser (static/entry.js), so that a slow answer never takes back a key press.
How a line reads comes from simulating the fight with that line in it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.event import Event
from rulescore.core.model.problems import Mistake, Played, Problem, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Price, Step, Unread
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.completing import Completion, completions
from rulescore.core.notation.hints import with_hints
from rulescore.core.notation.implied_effects import implied_effect
from rulescore.core.notation.spelling import as_an_act, respell, respell_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.views.markup import tag
from rulescore.core.views.readings import additions
from rulescore.widgets.kit.controls import Control, Controls, row

Draft: TypeAlias = Sequence[Step] | Event  # a typed line, once read
FIRST_OFFERS = 8  # the rest go under "more", unless they are as few again
# Under each system, words of the other one. They are accepted, since a plan may be played in both, but not offered.
OTHER_SYSTEMS = {"phases": r"round\b", "rounds": r"(?:aim|with aim|snap shot|phase)\b"}
# Where someone may have meant a new step: "then", "and", or a comma outside brackets.
STEP_BREAKS = r"(?i),? (?:and then|and|then) |, (?![^(]*\))"
NUMBER = r"([\d.]+(?:[,/]\d+)?)"  # such as 2.5, 2,5 or 1/2
ACT_TIMES = [Price(Fraction(amount), "s") for amount in (1, 2, 3, 5, 10, 30)]


class Purpose(NamedTuple):
    """What the box is for, where it stands."""

    label: str
    example: str
    starts: tuple[Literal["step", "event"], ...]  # what it offers to complete
    read: Callable[[str, Vocabulary], Any]  # gives a Draft
    change: Callable[[Scenario, Any], Scenario]  # puts that Draft in
    take: Callable[[Any], object] | None = None  # is given the Draft, in place of an ordinary edit


class Trial(NamedTuple):
    """What came of trying a line in the fight: how it reads, or what is wrong with it."""

    readings: Sequence[str] = ()
    problem: Problem | None = None
    played: Played | None = None  # if the problem is that it would change what has been played


def _chip(label: str, text: str) -> Markup:
    """A button that puts the text in the box."""
    return tag("button", label, type="button", data_fill=text)


def _steps_of(line: Draft) -> Sequence[Step]:
    if isinstance(line, Event):
        return line.steps
    return line


def _joined(steps: Iterable[Step]) -> str:
    return "; ".join(step.text for step in steps)


def _is_whole(line: Draft, words: Vocabulary) -> bool:
    """Whether the grammar takes all of the line."""
    if isinstance(line, Event):
        return event_reader.accepted(line.text, words)
    return all(step_reader.accepted(step.text, words) for step in line)


def _with_step(line: Draft, place: int, step: Step, words: Vocabulary) -> str:
    """The line's text, with the step at that place replaced."""
    mended = list(_steps_of(line))
    mended[place] = step
    if isinstance(line, Event):
        return respell_event(replace(line, steps=tuple(mended)), words).text
    return _joined(mended)


def _with_effects(line: Draft, words: Vocabulary) -> Iterator[str]:
    """The line with an effect added, for each act in it that only takes time but sounds as if it should do more."""
    for place, step in enumerate(_steps_of(line)):
        act = step_reader.unlisted(step, words)
        if not act or not act.price or act.effect:
            continue
        if effect := implied_effect(act.name, words.guns.values()):
            with_effect = replace(step, act=replace(act, effect=effect))
            yield _with_step(line, place, respell(with_effect, words), words)


def _act_times(line: Draft, place: int, words: Vocabulary) -> Iterator[Markup]:
    """Chips that make an unknown step into an act, one for each usual length of time."""
    step = _steps_of(line)[place]
    for time in ACT_TIMES:
        if isinstance(step.act, Act) and step_reader.unlisted(step, words):
            timed = respell(replace(step, act=replace(step.act, price=time)), words)
        elif isinstance(step.act, Unread) and "(" not in step.text:
            timed = as_an_act(step.text, time, words)
        else:
            return
        yield _chip(str(time), _with_step(line, place, timed, words))


def _use_chips(lines: Iterable[str]) -> list[Markup]:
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
    """The box's state between drawings. A widget keeps one, and calls `draw` from its own."""

    def __init__(self, fight: Live) -> None:
        self._fight = fight
        self._text = ""
        self._unfolded = False  # whether "more" is open
        self._refusal: Problem | None = None  # why Enter did not take the text
        self._offers: list[Completion] = []
        self._offered_for: object = None

    @property
    def _words(self) -> Vocabulary:
        return Vocabulary.of(self._fight.scenario, self._fight.own_acts.values())

    def _typed(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._unfolded = False
            self._refusal = None

    def _unfold(self) -> None:
        self._unfolded = not self._unfolded

    def _completions(self, purpose: Purpose, words: Vocabulary, who: str) -> list[Completion]:
        """What may come next. An empty box's are kept, since it is drawn again at each notch of a slider."""
        asked = (self._text, who, words.names, words.sides, words.guns, words.marks, words.costs)
        if self._text or asked != self._offered_for:
            found = {each.text: each for start in purpose.starts for each in completions(self._text, words, start, who)}
            self._offers = list(found.values())
            self._offered_for = asked
        foreign = OTHER_SYSTEMS[self._fight.scenario.system]
        return [each for each in self._offers if not re.match(foreign, each.label)]

    def _trial(self, purpose: Purpose, line: Draft) -> Trial:
        """Try the line in the fight. A figure that is still to be given, or a mistake elsewhere, is not its fault."""
        before = after = self._fight.scenario
        try:
            after = self._fight.with_acts(purpose.change(before, line), before)
            return Trial(additions(before, timeline_of(after)))
        except Played as played:
            return Trial(problem=Problem("", played.why, f"To change it, Rewind to {played.goal}."), played=played)
        except ScenarioError as error:
            known = {problem.field for problem in self._fight.problems}
            new = [problem for problem in error.problems if problem.field not in known]
            for problem in new:
                if not problem.need:
                    return Trial(problem=with_hints(after, [problem])[0])
            if new:
                return Trial([f"Its time is not known yet: {new[0].why}."])
            return Trial(["Its time is not known until the rest is mended."])

    def _take(self, purpose: Purpose, text: str, anyway: bool = False) -> None:
        """Put the line into the fight and empty the box, or refuse it. `anyway` takes it even with a mistake."""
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
            if purpose.take:
                purpose.take(line)
            else:
                self._fight.edit(purpose.change, line)
        except ScenarioError as error:
            self._refusal = error.problems[0]
            raise
        self._typed("")

    def draw(self, ui: Controls, purpose: Purpose, who: str = "") -> Markup:
        """The box, how its line reads, and what may come next. `who` is the one whose steps it takes."""
        words = self._words
        offers = self._completions(purpose, words, who)
        reading = tag("small", "Type it, or tap what comes next.")
        trial = Trial()
        half_typed = False
        line = None
        if self._text.strip():
            line = purpose.read(self._text, words)
        if line:
            trial = self._trial(purpose, line)
            if trial.problem and offers:
                half_typed = not _is_whole(line, words)
            if self._refusal:
                reading = self._ways_out(ui, purpose, line, self._refusal, words)
            elif trial.problem and not half_typed:  # a half-typed line is not wrong until Enter is pressed
                reading = self._ways_out(ui, purpose, line, trial.problem, words)
            elif trial.readings:
                reading = Markup().join(tag("p", each) for each in trial.readings)
                reading += row(*_use_chips(_with_effects(line, words)), css="rs-offers")
        return tag(
            "div",
            self._box_row(ui, purpose, who, ready=bool(trial.readings)),
            _number_pad(self._text, words),
            tag("div", reading, css="rs-reading", aria_live="polite"),
            self._offer_chips(ui, offers),
            css="rs-entry-box",
            data_line=self._text,
            data_unfinished=half_typed,
        )

    def _box_row(self, ui: Controls, purpose: Purpose, who: str, ready: bool) -> Markup:
        """The text box, with its ⌫ and Enter buttons."""
        label = purpose.label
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
        take = ui.add(label, Control("entry", label, partial(self._take, purpose)))
        css = "rs-primary" if ready else ""
        return row(
            tag("label", tag("span", label), box, css="rs-field rs-grow"),
            tag("button", "⌫", type="button", aria_label="Take back the last tap", data_back=True),
            tag("button", "Enter", type="button", css=css, data_take=take),
        )

    def _offer_chips(self, ui: Controls, offers: Sequence[Completion]) -> Markup:
        """A chip for each completion. Of many, all but the first few are under "more", in their groups."""
        chips = [_chip(offer.label, offer.text) for offer in offers]
        if len(offers) <= 2 * FIRST_OFFERS:
            return row(*chips, css="rs-offers")
        more = ui.button("more…", self._unfold, pressed=self._unfolded, css="rs-fold")
        html = row(*chips[:FIRST_OFFERS], more, css="rs-offers")
        if self._unfolded:
            groups: dict[str, list[Markup]] = {}
            for offer in offers[FIRST_OFFERS:]:
                groups.setdefault(offer.group, []).append(_chip(offer.label, offer.text))
            rest = (tag("small", group) + row(*each, css="rs-offers") for group, each in groups.items())
            html += tag("div", *rest, css="rs-unfolded")
        return html

    def _ways_out(self, ui: Controls, purpose: Purpose, line: Draft, problem: Problem, words: Vocabulary) -> Markup:
        """Why the line is refused, the lines that it may have meant, and the offer to make its words an act."""
        scenario = self._fight.scenario
        hints = list(problem.hints)
        place = problem.order  # in the line, of the step at fault
        match problem.field:
            case ("combatants", int(index), "plan", int(position)):
                place = position - len(scenario.combatants[index].plan)
                hints = [_with_step(line, place, step_reader.read_step(hint, words), words) for hint in hints]
            case _ if not isinstance(line, Event):
                # Orders are kept as an event, but the box holds only their steps.
                hints = [_joined(event_reader.read_event(hint, words).steps) for hint in hints]
        apart = re.sub(STEP_BREAKS, "; ", self._text)
        if apart != self._text and _is_whole(step_reader.read_steps(apart, words), words):
            hints = [apart]
        buttons = _use_chips(hints)
        may_hold_mistakes = purpose.take is None and not scenario.in_play
        if self._refusal and problem.field and may_hold_mistakes:
            keep = Control("entry", "Keep it, to mend later", partial(self._take, purpose, anyway=True))
            buttons.append(tag("button", keep.name, type="button", data_take=ui.add("anyway", keep)))
        css = "rs-error" if self._refusal else "rs-quiet"
        html = tag("p", problem.advice, css=css) + row(*buttons, css="rs-offers")
        if place is None:
            return html
        if times := list(_act_times(line, place, words)):
            html += tag("p", "Make it an act? How long does it take?") + row(*times, css="rs-offers")
        return html
