"""The one box for a step or an event. It completes a line, and shows how it reads before it is taken.

The text belongs to the browser (static/entry.js), so that a slow answer never takes back a key press.
How a line reads comes from simulating the fight with that line in it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple, TypeAlias

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.event import Event
from rulescore.core.model.problems import Mistake, Played, Problem, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Heading, Step
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.completing import Completion, Start, completions
from rulescore.core.notation.grammar import BACK, FORWARD
from rulescore.core.notation.missing_figures import AIM, question_for, questions_about, with_its_effect
from rulescore.core.notation.offers import LONGEST_LINE, Fit, OfferedLine, offers_for
from rulescore.core.notation.slots import names_in
from rulescore.core.notation.spelling import respell, respell_event
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.views.markup import tag
from rulescore.core.views.readings import additions
from rulescore.widgets.kit.controls import Control, Controls, row

Draft: TypeAlias = Sequence[Step] | Event  # a typed line, once read
FIRST_OFFERS = 8  # the rest go under "more", unless they are as few again
# Under each system, words of the other one. They are accepted, since a plan may be played in both, but not offered.
OTHER_SYSTEMS = {"phases": r"round\b", "rounds": r"(?:aim|with aim|snap shot|phase)\b"}
NUMBER = r"([\d.]+(?:[,/]\d+)?)"  # such as 2.5, 2,5 or 1/2
WAYS = {"Closer": FORWARD, "Further": BACK, "Neither": None}
WHICH_WAY = Problem("", "ranges hang on which way this goes", "Is it closer to the enemy, further, or neither?")


class Purpose(NamedTuple):
    """What the box is for, where it stands."""

    label: str
    example: str
    starts: tuple[Start, ...]  # what it offers to complete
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


def _taker(ui: Controls, label: str, take: Callable[[str], None]) -> Markup:
    """A button that enters the line, as Enter does, through `take`."""
    return tag("button", label, type="button", data_take=ui.add(label, Control("entry", label, take)))


def _steps_of(line: Draft) -> Sequence[Step]:
    if isinstance(line, Event):
        return line.steps
    return line


def _is_whole(line: Draft, words: Vocabulary) -> bool:
    """Whether the grammar takes all of the line."""
    if isinstance(line, Event):
        return event_reader.accepted(line.text, words)
    return all(step_reader.accepted(step.text, words) for step in line)


def _headed(heading: Heading | None, step: Step, words: Vocabulary) -> Step:
    """The step with that heading, if it is a move that goes some distance and does not say which way."""
    if heading and step.move and step.move.distance and not step.move.heading:
        return respell(replace(step, move=replace(step.move, heading=heading)), words)
    return step


def _chips(offers: Iterable[Completion], *more: Markup) -> Markup:
    return row(*(_chip(offer.label, offer.text) for offer in offers), *more, css="rs-offers")


def _use_chips(lines: Iterable[str]) -> Markup:
    return row(*(_chip(f"Use “{line}”", line) for line in lines), css="rs-offers")


def _asked(question: str, lines: dict[str, str]) -> Markup:
    """A question, with a chip for each answer. `lines` has the line that each gives."""
    return tag("p", question) + row(*starmap(_chip, lines.items()), css="rs-offers")


def _questions(offer: OfferedLine, words: Vocabulary, enemies: Sequence[str]) -> Markup:
    """The questions about the first of the offer's steps that has any, or else about when its event comes."""
    for place, step in enumerate(offer.steps):
        html = Markup()
        for question, answers in questions_about(step, words, enemies):
            before = offer.steps[:place]
            after = offer.steps[place + 1 :]
            lines = {answer: offer._replace(steps=(*before, text, *after)).line for answer, text in answers.items()}
            html += _asked(question, lines)
        if html:
            return html
    if not offer.steps and (when := question_for(offer.line, "event", words)):
        return _asked(when.words, {answer: when.answered(offer.line, answer) for answer in when.answers})
    return Markup()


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

    _purpose: Purpose  # as it was last drawn
    _who: str  # whose steps it takes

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

    def _read(self, text: str) -> Any:
        """The text as a Draft."""
        return self._purpose.read(text, self._words)

    def _typed(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._unfolded = False
            self._refusal = None

    def _unfold(self) -> None:
        self._unfolded = not self._unfolded

    def _completions(self, text: str) -> list[Completion]:
        """What may come next. An empty box's are kept, since it is drawn again at each notch of a slider."""
        words = self._words
        asked = (text, self._who, words.names, words.sides, words.guns, words.marks, words.costs)
        if text or asked != self._offered_for:
            found = (each for start in self._purpose.starts for each in completions(text, words, start, self._who))
            self._offers = list({each.text: each for each in found}.values())
            self._offered_for = asked
        foreign = OTHER_SYSTEMS[self._fight.scenario.system]
        return [each for each in self._offers if not re.match(foreign, each.label)]

    def _trial(self, text: str) -> Trial:
        """Try the line in the fight. A figure that is still to be given, or a mistake elsewhere, is not its fault."""
        before = self._fight.scenario
        try:
            after = self._fight.with_acts(self._purpose.change(before, self._read(text)), before)
            return Trial(additions(before, timeline_of(after)))
        except Played as played:
            return Trial(problem=Problem("", played.why, f"To change it, Rewind to {played.goal}."), played=played)
        except ScenarioError as error:
            known = {problem.field for problem in self._fight.problems}
            new = [problem for problem in error.problems if problem.field not in known]
            for problem in new:
                if not problem.need:
                    return Trial(problem=problem)
            if new:
                return Trial([f"Its time is not known yet: {new[0].why}."])
            return Trial(["Its time is not known until the rest is mended."])

    def _reworded(self, change: Callable[[Step, Vocabulary], Step]) -> str:
        """The text with each of its steps changed, or nothing if that changes none of them."""
        words = self._words
        line = self._read(self._text)
        steps = tuple(change(step, words) for step in _steps_of(line))
        if steps == tuple(_steps_of(line)):
            return ""
        if isinstance(line, Event):
            return respell_event(replace(line, steps=steps), words).text
        return "; ".join(step.text for step in steps)

    def _needs_a_way(self) -> bool:
        """Whether the line has a plain move by someone with a position, who could as well advance."""
        line = self._read(self._text)
        who = line.subject if isinstance(line, Event) else self._who
        if not any(each.position for each in self._fight.scenario.combatants if who in (each.name, each.side, "")):
            return False
        advancing = self._reworded(partial(_headed, FORWARD))
        return bool(advancing) and not self._trial(advancing).problem

    def _enter(self, text: str) -> None:
        """Take the line, unless there is still to ask which way a move goes. Enter again means neither."""
        self._typed(text)
        if self._refusal is not WHICH_WAY and self._needs_a_way():
            self._refusal = WHICH_WAY
            raise ScenarioError([WHICH_WAY])
        self._take(text)

    def _take(self, text: str, heading: Heading | None = None, anyway: bool = False) -> None:
        """Put the line into the fight and empty the box, or refuse it.

        `heading` is for each move that has none. `anyway` takes the line even with a mistake.
        """
        self._typed(text)
        self._typed(self._reworded(partial(_headed, heading)) or text)
        line = self._read(self._text)
        try:
            if not line:
                raise Mistake("there is no step here", "Type one, or tap what comes first.")
            trial = self._trial(self._text)
            if trial.played:
                self._fight.offer_rewind(trial.played.since)
            if trial.problem and not anyway:
                raise ScenarioError([trial.problem])
            if self._purpose.take:
                self._purpose.take(line)
            else:
                self._fight.edit(self._purpose.change, line)
        except ScenarioError as error:
            self._refusal = error.problems[0]
            raise
        self._typed("")

    def draw(self, ui: Controls, purpose: Purpose, who: str = "") -> Markup:
        """The box, how its line reads, and what may come next. `who` is the one whose steps it takes."""
        self._purpose = purpose
        self._who = who
        offers = self._completions(self._text)
        reading = tag("small", "Type it, or tap what comes next.")
        trial = Trial()
        half_typed = False
        if self._text.strip() and (line := self._read(self._text)):
            trial = self._trial(self._text)
            if trial.problem and offers:
                half_typed = not _is_whole(line, self._words)
            problem = self._refusal or trial.problem
            if problem and problem is not WHICH_WAY:
                reading = self._ways_out(ui, line, problem, half_typed)
            else:
                reading = Markup().join(tag("p", each) for each in trial.readings) + self._ways_on(ui)
        return tag(
            "div",
            self._box_row(ui, ready=bool(trial.readings)),
            _number_pad(self._text, self._words),
            tag("div", reading, css="rs-reading", aria_live="polite"),
            self._offer_chips(ui, [] if self._refusal else offers),
            css="rs-entry-box",
            data_line=self._text,
            data_unfinished=half_typed,
        )

    def _box_row(self, ui: Controls, ready: bool) -> Markup:
        """The text box, with its ⌫ and Enter buttons."""
        label = self._purpose.label
        box = tag(
            "input",
            autocomplete="off",
            autocapitalize="none",
            spellcheck="false",
            enterkeyhint="enter",
            placeholder=self._purpose.example,
            aria_label=label,
            data_key=ui.add(f"{label}/text", Control("line", label, self._typed)),
            data_subject=self._who,
        )
        take = ui.add(label, Control("entry", label, self._enter))
        css = "rs-primary" if ready else ""
        return row(
            tag("label", tag("span", label), box, css="rs-field rs-grow"),
            tag("button", "⌫", type="button", aria_label="Take back the last tap", data_back=True),
            tag("button", "Enter", type="button", css=css, data_take=take),
        )

    def _offer_chips(self, ui: Controls, offers: Sequence[Completion]) -> Markup:
        """A chip for each completion. Of many, all but the first few are under "more", in their groups."""
        if len(offers) <= 2 * FIRST_OFFERS:
            return _chips(offers)
        html = _chips(offers[:FIRST_OFFERS], ui.button("more…", self._unfold, pressed=self._unfolded, css="rs-fold"))
        if self._unfolded:
            groups: dict[str, list[Completion]] = {}
            for offer in offers[FIRST_OFFERS:]:
                groups.setdefault(offer.group, []).append(offer)
            html += tag(
                "div", *(tag("small", group) + _chips(each) for group, each in groups.items()), css="rs-unfolded"
            )
        return html

    def _ways_on(self, ui: Controls) -> Markup:
        """What more a sound line may have meant: an act's effect, or which way a move goes."""
        html = Markup()
        if with_effects := self._reworded(with_its_effect):
            html += _use_chips([with_effects])
        if self._needs_a_way():
            ways = (_taker(ui, label, partial(self._take, heading=heading)) for label, heading in WAYS.items())
            html += tag("p", WHICH_WAY.fix, css="rs-error" if self._refusal else "") + row(*ways, css="rs-offers")
        return html

    def _ways_out(self, ui: Controls, line: Draft, problem: Problem, half_typed: bool) -> Markup:
        """Why the line is refused, and what it may have meant. A half-typed line is not wrong until Enter."""
        who = self._who
        scenario = self._fight.scenario
        words = self._words
        # At the Table, the box takes both. There, a line that begins with someone else's name is an event.
        named = next(names_in(self._text, words), who)
        start = self._purpose.starts[0]
        if isinstance(line, Event) or (named != who and re.match(rf"(?i)(?:the )?{re.escape(named)}", self._text)):
            start = self._purpose.starts[-1]
        offers = offers_for(self._text, start, scenario, words, who)
        if half_typed and not self._refusal:
            # What may come next is offered anyway, so a line that only lacks its last words needs no more.
            offers = [offer for offer in offers if offer.fit <= Fit.LACKS_A_FIGURE]
            is_unfinished = (
                offers and offers[0].line == self._text and question_for(self._text, start, words) is not AIM
            )
            if not offers or is_unfinished or self._text.endswith(" "):
                return Markup()
        lines = [offer.line for offer in offers if not self._trial(offer.line).problem]
        html = Markup()
        if self._refusal or not offers or (offers[0].fit == Fit.WHOLE and not lines):
            html += tag("p", problem.advice, css="rs-error" if self._refusal else "rs-quiet")
        if not offers:
            html = self._understood() + html
        elif start == "step" or not lines:
            for offer in offers:
                questions = _questions(offer, words, scenario.foes_of(who))
                if questions and offer.line != self._text:
                    html += tag("small", f"As “{offer.line}”:")
                html += questions
        html += _use_chips(lines)
        may_hold_mistakes = self._purpose.take is None and not scenario.in_play
        if self._refusal and problem.field and may_hold_mistakes:
            keep = _taker(ui, "Keep it, to mend later", partial(self._take, anyway=True))
            html += row(keep, css="rs-offers")
        return html

    def _understood(self) -> Markup:
        """The line with the words marked from where it stops making sense, and what may come there."""
        for word in reversed(list(re.finditer(r"\S+", self._text[:LONGEST_LINE]))):
            understood = self._text[: word.start()]
            if offers := self._completions(understood):
                marked = tag("p", understood, tag("mark", self._text[word.start() :]))
                return marked + tag("small", "In place of the marked words:") + _chips(offers[:FIRST_OFFERS])
        return Markup()
