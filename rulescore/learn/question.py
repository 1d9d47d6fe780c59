"""A prediction about a scenario. Its answer is always read from the Timeline."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import isclose, prod
from typing import Any, NamedTuple

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.scenario import Roll, Scenario
from rulescore.core.model.words import count, listing, number, percent
from rulescore.core.rules.odds import table_odds, terms
from rulescore.core.rules.outcomes import Outcomes, outcomes
from rulescore.core.rules.phases import MOVING_AIM
from rulescore.core.rules.results.timeline import Fired, Status, StepResult, Timeline
from rulescore.core.rules.results.working import working
from rulescore.core.rules.tally import Ending
from rulescore.core.views.sentences import outcome, shot_words
from rulescore.what_if import races
from rulescore.what_if.moments import find_point

TIE = "A tie"


class Find(StrEnum):
    """What can be asked, as a lesson writes it."""

    TURN = "turn"
    LEFT = "left"
    AIM = "aim"
    COST = "cost"
    POOL = "pool"
    PAID = "paid"
    FIRST = "first"
    STANDING = "standing"
    CHANCE = "chance"
    ROLL = "roll"
    GAIN = "gain"


# The question, and its answer as a sentence.
WORDS = {
    Find.TURN: ("In which {turn} does {who} finish {step}?", "That happens in {turn} {answer}."),
    Find.LEFT: (
        "When {who} finishes {step}, how many Actions of that Phase are left?",
        "When it is done, {who} has {amount} left.",
    ),
    Find.AIM: ("How many Actions of aim count when {who} fires in {step}?", "The shot has aim {answer}."),
    Find.COST: ("How many {unit}s does {who} pay in all, to the end of {step}?", "{who} pays {amount} in all."),
    Find.POOL: ("How many Actions can {who} spend in {during}?", "In {during}, {who} has {amount}."),
    Find.PAID: (
        "How many Actions does {who} put into {step}, in {during}?",
        "In {during}, {who} puts {amount} into {step}.",
    ),
    Find.FIRST: ("Who is first: {who} with {step}, or {rival}?", ""),
    Find.STANDING: (
        "What is the chance, in percent, that {who} is left standing?",
        "{who} is left standing {answer}% of the time.",
    ),
    Find.CHANCE: (
        "{who} must roll {roll:02} or under. What is the chance to hit, in percent?",
        "The rolls from 00 to {roll:02} are {answer} of the 100, so it is {answer}%.",
    ),
    Find.ROLL: (
        "Add up {terms}. What is the highest roll that hits?",
        "The accuracy level is {level}, so {who} must roll {roll:02} or under.",
    ),
    Find.GAIN: (
        "{who}’s accuracy level is {level}. One more Action of aim makes it {next_level}. "
        "By how many points does the chance to hit go up?",
        "It goes from {chance}% to {next_chance}%: up by {answer}.",
    ),
}
ODDS = (Find.CHANCE, Find.ROLL, Find.GAIN)


class StepName(NamedTuple):
    who: str
    number: int

    def __str__(self) -> str:
        return f"{self.who} step {self.number}"


class Dial(NamedTuple):
    """A number to slide once the question is answered, and the question at each value of it."""

    label: str
    value: Fraction
    low: Fraction
    high: Fraction
    step: Fraction
    question_at: Callable[[Fraction], Question]


def _how_it_ends(way: Ending, rolled: list[tuple[Fired, Roll]]) -> str:
    """With the product that gives its chance, where only one run of the dice leads to it."""
    story = listing(f"{shot.shooter} {'misses' if roll is Roll.MISS else 'hits'}" for shot, roll in rolled)
    hits = [(shot.odds.probability, roll) for shot, roll in rolled if shot.odds]
    chances = [1 - hit if roll is Roll.MISS else hit for hit, roll in hits]
    ending = f"ends with {listing(way.down) or 'nobody'} down"
    if not chances or not isclose(prod(chances), way.chance):
        return f"It {ending} {number(100 * way.chance)}% of the time."
    total = f" = {number(100 * way.chance)}%" if chances[1:] else ""
    return f"{story}, which {ending}: {' × '.join(map(percent, chances))}{total}."


@dataclass(frozen=True)
class Question:
    timeline: Timeline
    find: Find
    about: StepName
    rule: str = ""
    story: str = ""
    wording: str = ""  # in place of the usual question
    turn: int = 1  # for POOL and PAID
    rival: StepName | None = None  # for FIRST
    dial: Dial | None = None

    @property
    def scenario(self) -> Scenario:
        return self.timeline.scenario

    @property
    def result(self) -> StepResult:
        return self.timeline.step(*self.about)

    @property
    def choices(self) -> tuple[str, ...]:
        """Empty where the answer is a number."""
        return (self.about.who, self.rival.who, TIE) if self.rival else ()

    @cached_property
    def _race(self) -> races.Race:
        points = (find_point(self.scenario, str(name)) for name in (self.about, self.rival))
        return races.run_race(self.timeline, *points)

    @cached_property
    def _outcomes(self) -> Outcomes:
        return outcomes(self.scenario)

    @cached_property
    def _odds(self) -> dict[str, Any]:
        """Of the step's shot. Empty unless the odds table gives it a chance."""
        odds = self.result.shots[-1].odds if self.result.shots else None
        if odds is None or odds.scene is None or odds.roll is None:
            return {}
        aim = odds.scene.aim + 1
        more = odds.scene._replace(aim=min(aim, MOVING_AIM) if odds.scene.moving else aim)
        return {
            "terms": listing(f"{figure:+} for {name}" for name, figure in terms(odds.scene)),
            "level": sum(figure for _, figure in terms(odds.scene)),
            "next_level": sum(figure for _, figure in terms(more)),
            "roll": odds.roll,
            "chance": odds.chance,
            "next_chance": table_odds(more).chance,
            "gain": table_odds(more).chance - odds.chance,
        }

    @cached_property
    def answer(self) -> int | str | None:
        """None if what is asked about never happens."""
        step, lane = self.result, self.timeline.lane(self.about.who)
        done = step.status is Status.DONE
        match self.find:
            case Find.TURN:
                return step.phase if done else None
            case Find.LEFT:
                return lane.left_after(step.spans[-1]) if done and step.spans else None
            case Find.AIM:
                return step.aim
            case Find.COST:
                return sum(each.spent for each in lane.steps[: step.step]) if done else None
            case Find.POOL:
                return lane.granted(self.turn)
            case Find.PAID:
                return step.paid_in(self.turn)
            case Find.FIRST:
                winners = (races.Winner.FIRST, races.Winner.SECOND, races.Winner.TIE)
                return dict(zip(winners, self.choices, strict=True)).get(self._race.winner)
            case Find.STANDING:
                return round(100 * self._outcomes.up[self.about.who])
            case Find.CHANCE | Find.ROLL | Find.GAIN:
                return self._odds.get(self.find)

    def _worded(self, words: str) -> str:
        system, answer = self.timeline.system, self.answer
        return words.format(
            who=self.about.who,
            step=f"step {self.about.number}, “{self.result.text}”",
            rival=self.rival and f"{self.rival.who} with “{self.timeline.step(*self.rival).text}”",
            turn=system.turn,
            unit=system.unit,
            during=system.turn_name(self.turn),
            answer=answer,
            amount=count(answer, system.unit) if isinstance(answer, int) else "",
            **self._odds,
        )

    @property
    def prompt(self) -> str:
        return self.wording or self._worded(WORDS[self.find][0])

    @property
    def solution(self) -> str:
        if self.rival:
            return races.answer(self._race)
        step = self.result
        if self.answer is None:
            return outcome(self.timeline, step)
        words = self._worded(WORDS[self.find][1])
        if step.status in (Status.STOPPED, Status.WASTED) and step.why:
            return f"{words} {outcome(self.timeline, step)} {step.why.words}"
        return words

    def working(self) -> list[Note]:
        """Of the steps asked about and, where they are few, of those that lead up to them."""
        if self.find is Find.STANDING:
            return self._endings()
        if self.find in ODDS:
            return [note for note in working(self.timeline, self.result) if note.rule == "B8"]
        notes = []
        for name in filter(None, (self.about, self.rival)):
            steps = self.timeline.lane(name.who).steps[: name.number]
            shown = steps if len(steps) <= 3 else steps[-1:]
            for step in shown:
                label = f"Step {step.step}: " if len(shown) > 1 else ""
                if self.rival:
                    label = f"{step.combatant}’s step {step.step}: "
                notes += [note._replace(words=label + note.words) for note in self._bearing_on(step, shown[-1])]
        return notes

    def _endings(self) -> list[Note]:
        notes = [ruling("S4", shot_words(self.timeline, shot)) for shot in self.timeline.shots]
        shots, ways, who = {shot.name: shot for shot in self.timeline.shots}, self._outcomes.ways(None), self.about.who
        for way in ways:
            rolled = [(shots[name], roll) for name, roll in way.results if name in shots]
            notes.append(ruling("S7", _how_it_ends(way, rolled)))
        spared = [f"{number(100 * way.chance)}%" for way in ways if who not in way.down]
        if len(spared) > 1:
            notes.append(ruling("S7", f"So {who} is up in {' + '.join(spared)}."))
        return notes

    def _bearing_on(self, step: StepResult, last: StepResult) -> list[Note]:
        if step.standing_order and step.shots:
            # The race is with its first shot, and its working tells of its last.
            return [*step.bill.working, ruling("S5", shot_words(self.timeline, step.shots[0]))]
        asides = set(step.bill.flags) - set(step.bill.working)
        # The exact second matters only to a race, or where impulses bunch the Actions.
        beside_the_point = {"B8"} if self.rival or self.timeline.clock.impulses else {"B8", "P4"}
        if step is not last:
            beside_the_point |= {"P4", "R1"}
        return [
            note
            for note in working(self.timeline, step)
            if note.rule == self.rule or (note.rule not in beside_the_point and note not in asides)
        ]
