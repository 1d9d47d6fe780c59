"""What to offer in place of a refused line: its nearest rewordings that the fight takes, or that lack only a figure."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum
from statistics import mean
from typing import NamedTuple

from rulescore.core.model.event import EventKind
from rulescore.core.model.problems import Mistake, Problem
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, Step
from rulescore.core.model.words import exact, tidy
from rulescore.core.notation import event_reader, step_reader
from rulescore.core.notation.completing import Start
from rulescore.core.notation.missing_figures import question_for
from rulescore.core.notation.quantities import TIME
from rulescore.core.notation.rewordings import WORD, our_words, rewordings
from rulescore.core.notation.vocabulary import Vocabulary

MOST_OFFERS = 3
# The search is slow, so it is bounded.
LONGEST_LINE = 160
MOST_TRIED = 600
MOST_CHANGES = 5
MOST_HINTED = 20


class Fit(IntEnum):
    """How well a wording fits, best first."""

    WHOLE = 0
    LACKS_A_FIGURE = 1
    DOES_NOTHING = 2  # an act that only takes time, or a mark in place of an event
    LACKS_A_TIME = 3  # such an act, with its time still to give
    QUOTED = 6  # such an act, made of words that sound like more


class OfferedLine(NamedTuple):
    """A line to offer. `event` is empty for a line of steps, and an event's `steps` are its orders."""

    fit: float  # a Fit, or the mean of several
    event: str
    steps: tuple[str, ...]

    @property
    def line(self) -> str:
        return f"{self.event} {'; '.join(self.steps)}".strip()


class _Search:
    """One search for what the `typed` line may have meant. `who` is the one whose steps it gives."""

    def __init__(self, typed: str, scenario: Scenario, words: Vocabulary, who: str) -> None:
        self._real_words = our_words() | set(re.findall(WORD, typed.lower()))
        self._scenario = scenario
        self._words = words
        self._who = who
        self._tries_left = MOST_TRIED
        self._found: dict[tuple[str, Start], list[OfferedLine]] = {}

    def best(self, text: str, start: Start) -> list[OfferedLine]:
        """The offers that fit best and, of those, take the fewest changes."""
        if (text, start) not in self._found:
            self._found[text, start] = []  # so that a search cannot come round to itself
            self._found[text, start] = self._widening(tidy(text), start)
        return self._found[text, start]

    def _widening(self, text: str, start: Start) -> list[OfferedLine]:
        """Tries the text, then all that is one change from it, then two, until something fits well."""
        ranked: dict[OfferedLine, tuple[float, int]] = {}
        # The second is without their own name, as in "Crowe reloads".
        lines = [text, re.sub(rf"(?i)^{re.escape(self._who)}[:,]? ", "", text)]
        seen = set()
        for changes in range(MOST_CHANGES + 1):
            changed = []
            for line in map(tidy, lines):
                if line in seen or not self._tries_left or len(line) > LONGEST_LINE:
                    continue
                seen.add(line)
                self._tries_left -= 1
                with suppress(Mistake):
                    for offer in self._fitting(line, start):
                        ranked.setdefault(offer, (offer.fit, changes))
                if ";" not in line:  # each of several steps has had a search of its own
                    changed.append(rewordings(line, start, self._words))
            if any(offer.fit <= Fit.LACKS_A_FIGURE for offer in ranked):
                break
            lines = [line for each in changed for line in each]
        return [offer for offer in ranked if ranked[offer] == min(ranked.values())][:MOST_OFFERS]

    def _fitting(self, line: str, start: Start) -> Iterator[OfferedLine]:
        """The line as an offer, if it fits at all. It may raise a Mistake if it does not."""
        if start == "event":
            yield from self._as_an_event(line)
        elif len(steps := self._words.split_steps(line)) > 1:
            yield from self._each_mended("", steps)
        elif (fit := self._fit_of_step(line)) is not None:
            yield OfferedLine(fit, "", (line,))

    def _each_mended(self, event: str, steps: list[str]) -> Iterator[OfferedLine]:
        """The steps after an event's words, with each one's best offer in its place. Nothing if one has none."""
        mended = [offer for step in steps for offer in self.best(step, "step")[:1]]
        if len(mended) == len(steps):
            fit = max(offer.fit for offer in mended)
            if fit >= Fit.DOES_NOTHING:
                fit = mean(offer.fit for offer in mended)  # so that "kneel; pray" beats the act "kneel and pray"
            yield OfferedLine(fit, event, tuple(step for offer in mended for step in offer.steps))

    def _fit_of_step(self, line: str) -> Fit | None:
        if question_for(line, "step", self._words):
            return Fit.LACKS_A_FIGURE
        step = step_reader.read_or_refuse(line, self._words)
        act = step_reader.unlisted(step, self._words)
        if not act:
            if step_reader.accepted(line, self._words) and self._can_be_done(step):
                return Fit.WHOLE
            return None
        if not self._real_words.issuperset(re.findall(WORD, act.name.lower())):
            return None  # a change has spoiled its name, as by taking "ing" from "firing"
        if line.startswith('"'):
            return Fit.QUOTED
        if act.price:
            return Fit.DOES_NOTHING
        return Fit.LACKS_A_TIME

    def _as_an_event(self, line: str) -> Iterator[OfferedLine]:
        if question_for(line, "event", self._words):
            yield OfferedLine(Fit.LACKS_A_FIGURE, line, ())
            return
        event = event_reader.read_or_refuse(line, self._words)
        if not event_reader.names_only_the_known(line, self._words) or not self._can_come(event.at):
            return
        if event.steps:
            orders = [step.text for step in event.steps]
            head = re.sub(rf"(?<=:) ?{re.escape(orders[0])}.*", "", line)
            yield from self._each_mended(head, orders)
        elif event.kind == EventKind.MARK:
            yield OfferedLine(Fit.DOES_NOTHING, line, ())
        else:
            yield OfferedLine(Fit.WHOLE, line, ())

    def _can_be_done(self, step: Step) -> bool:
        """False for a step that has them shoot at or chase themselves, or that waits in vain."""
        return self._who not in (step.target, step.quarry) and self._can_come(step.moment)

    def _can_come(self, moment: Moment | None) -> bool:
        """False for a moment that waits for a step which is not there."""
        if moment is None:
            return True
        try:
            return all(self._scenario.awaited_step(each) for each in moment.alternatives if each.who)
        except Mistake:
            return False


def offers_for(text: str, start: Start, scenario: Scenario, words: Vocabulary, who: str) -> list[OfferedLine]:
    """What a line of steps, or an event, may have meant. `who` is the one whose steps it gives."""
    if start == "event" and scenario.now:
        # In play, "in 4 s" counts from the clock.
        text = re.sub(rf"(?i)\b(?:in|after) (?={TIME})", f"at {exact(scenario.now)} s + ", text)
    for side, members in scenario.sides.items():
        if members == scenario.foes_of(who):
            # A move cannot head for a side, but this one is all that "the enemy" means.
            text = re.sub(rf"(?i)\b(towards?|closer to|away from) (?:the )?{re.escape(side)}\b", r"\1 the enemy", text)
    return _Search(text, scenario, words, who).best(text, start)


def with_hints(scenario: Scenario, problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """The problems, with hints for the first of them. A hint is one whole step, or an event with all its orders."""
    words = Vocabulary.of(scenario)
    hinted = list(problems)
    for place, problem in enumerate(hinted[:MOST_HINTED]):
        match problem.field:
            case ("combatants", int(index), "plan", int(position)):
                who = scenario.combatants[index]
                text = who.plan[position].text
                offers = offers_for(text, "step", scenario, words, who.name)
                lines = [offer.line for offer in offers if len(offer.steps) == 1]
                accepted = step_reader.accepted
            case ("events", int(index)):
                event = scenario.events[index]
                text = event.text
                lines = [offer.line for offer in offers_for(text, "event", scenario, words, event.subject)]
                accepted = event_reader.accepted
            case _:
                continue
        hinted[place] = replace(problem, hints=tuple(line for line in lines if line != text and accepted(line, words)))
    return tuple(hinted)
