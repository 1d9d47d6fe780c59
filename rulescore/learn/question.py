"""A prediction about a scenario. Its answer is always read from the Timeline."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import isclose, prod
from typing import Any, NamedTuple

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment
from rulescore.core.model.words import count, exact_seconds, listing, number, percent
from rulescore.core.rules.odds import terms
from rulescore.core.rules.outcomes import Outcomes, outcomes
from rulescore.core.rules.results.timeline import Lane, Status, StepResult, Timeline
from rulescore.core.rules.results.working import working
from rulescore.core.rules.tally import Ending
from rulescore.core.views.sentences import outcome, shot_words
from rulescore.what_if import races
from rulescore.what_if.moments import step_of

TIE = "A tie"
MOST_STEPS_WORKED = 3  # with more steps than this, only the last one's working is shown
# Codes such as "B8" are rows of data/rules.csv. Each note of a working carries the code of its rule.
ODDS_RULE = "B8"  # how the chance to hit is added up
CLOCK_RULE = "P4"  # how long each Action of a Phase lasts
ROUND_RULE = "R1"  # one action to a round


class Find(StrEnum):
    """What can be asked, as a lesson writes it. `WORDS`, below, spells out each question."""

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


class Phrasing(NamedTuple):
    """A question, and its answer as a sentence."""

    prompt: str
    solution: str = ""


WORDS = {
    Find.TURN: Phrasing("In which {turn} does {who} finish {step}?", "That happens in {turn} {answer}."),
    Find.LEFT: Phrasing(
        "When {who} finishes {step}, how many Actions of that Phase are left?",
        "When it is done, {who} has {amount} left.",
    ),
    Find.AIM: Phrasing("How many Actions of aim count when {who} fires in {step}?", "The shot has aim {answer}."),
    Find.COST: Phrasing("How many {unit}s does {who} pay in all, to the end of {step}?", "{who} pays {amount} in all."),
    Find.POOL: Phrasing("How many Actions can {who} spend in {during}?", "In {during}, {who} has {amount}."),
    Find.PAID: Phrasing(
        "How many Actions does {who} put into {step}, in {during}?",
        "In {during}, {who} puts {amount} into {step}.",
    ),
    Find.FIRST: Phrasing("Who is first: {moment}, or {rival}?"),
    Find.STANDING: Phrasing(
        "What is the chance, in percent, that {who} is left standing?",
        "{who} is left standing {answer}% of the time.",
    ),
    Find.CHANCE: Phrasing(
        "{who} must roll {roll:02} or under. What is the chance to hit, in percent?",
        "The rolls from 00 to {roll:02} are {answer} of the 100, so it is {answer}%.",
    ),
    Find.ROLL: Phrasing(
        "Look up the figures for {looked_up}. Add {conditions}. What is the highest roll that hits?",
        "The accuracy level is {level}, so {who} must roll {roll:02} or under.",
    ),
    Find.GAIN: Phrasing(
        "{who}’s accuracy level is {level}. One more Action of aim makes it {next_level}. "
        "By how many points does the chance to hit go up?",
        "It goes from {chance}% to {next_chance}%: up by {answer}.",
    ),
}
ODDS = (Find.CHANCE, Find.ROLL, Find.GAIN)  # the questions about the odds table


class Dial(NamedTuple):
    """A number to slide once the question is answered, and the question at each value of it."""

    label: str
    value: Fraction
    low: Fraction
    high: Fraction
    step: Fraction
    question_at: Callable[[Fraction], Question]


def _how_it_ends(way: Ending, timeline: Timeline) -> str:
    """One way that a fight can end, in words.

    If these rolls alone account for its chance, the product is shown: "50% × 40% = 20%".
    """
    story = []
    chances = []
    rolls = dict(way.results)
    for shot in timeline.shots:
        if shot.odds is None or shot.name not in rolls:
            continue
        if rolls[shot.name] is Roll.MISS:
            story.append(f"{shot.shooter} misses")
            chances.append(1 - shot.odds.probability)
        else:
            story.append(f"{shot.shooter} hits")
            chances.append(shot.odds.probability)
    ending = f"ends with {listing(way.down) or 'nobody'} down"
    total = f"{number(100 * way.chance)}%"
    if not chances or not isclose(prod(chances), way.chance):
        return f"It {ending} {total} of the time."
    product = " × ".join(map(percent, chances))
    if len(chances) > 1:
        product += f" = {total}"
    return f"{listing(story)}, which {ending}: {product}."


@dataclass(frozen=True)
class Question:
    """What to `find` out `about` one step of a played fight, with its answer and the working."""

    timeline: Timeline
    find: Find
    about: Moment  # one that belongs to a step, as `find_raced_moment` gives it
    rule: str = ""  # the code of the rule that the question teaches
    story: str = ""  # an introduction, shown above the question
    wording: str = ""  # in place of the usual question
    turn: int = 1  # for POOL and PAID
    rival: Moment | None = None  # for FIRST
    dial: Dial | None = None
    aim: str = ""  # for a puzzle: the aim that the shot must have
    deadline: str = ""  # for a puzzle: the turn by which the whole plan must be done

    @property
    def scenario(self) -> Scenario:
        return self.timeline.scenario

    @cached_property
    def result(self) -> StepResult:
        return step_of(self.timeline, self.about)

    @property
    def lane(self) -> Lane:
        """That of the one whom it is about."""
        return self.timeline.lane(self.result.combatant)

    @property
    def choices(self) -> tuple[str, ...]:
        """The answers to pick from, for a race. There are none where the answer is a number."""
        if self.rival is None:
            return ()
        return self.result.combatant, step_of(self.timeline, self.rival).combatant, TIE

    @cached_property
    def _race(self) -> races.Race:
        assert self.rival
        return races.run_race(self.timeline, self.about, self.rival)

    @cached_property
    def _outcomes(self) -> Outcomes:
        return outcomes(self.scenario)

    @cached_property
    def _odds(self) -> dict[str, Any]:
        """The figures of the step's shot, by their blanks in `WORDS`. Empty unless the odds table gives its chance."""
        if not self.result.shots:
            return {}
        odds = self.result.shots[-1].odds
        if odds is None or odds.scene is None or odds.roll is None:
            return {}
        longer = odds.after_aiming(odds.scene.aim + 1)
        added = terms(odds.scene)  # the first three are for the skill, the gun and the range
        return {
            "looked_up": listing(name for name, _ in added[:3]),
            "conditions": listing(f"{figure:+} for {name}" for name, figure in added[3:]),
            "level": odds.level,
            "next_level": longer.level,
            "roll": odds.roll,
            "chance": odds.chance,
            "next_chance": longer.chance,
            "gain": longer.chance - odds.chance,
        }

    @property
    def levels(self) -> list[int]:
        """The accuracy level of the step's shot, and what one more Action of aim makes it. Empty if it has none."""
        return [self._odds[name] for name in ("level", "next_level") if name in self._odds]

    @cached_property
    def answer(self) -> int | str | None:
        """The right answer, or None if what is asked about never happens."""
        step = self.result
        lane = self.lane
        done = step.status is Status.DONE
        match self.find:
            case Find.TURN if done:
                return step.phase
            case Find.LEFT if done and step.spans:
                return lane.left_after(step.spans[-1])
            case Find.COST if done:
                return sum(earlier.spent for earlier in lane.steps[: step.step])
            case Find.AIM:
                return step.aim
            case Find.POOL:
                return lane.granted(self.turn)
            case Find.PAID:
                return step.paid_in(self.turn)
            case Find.FIRST:
                # These are in the same order as `choices`. If neither moment comes, there is no answer.
                winners = (races.Winner.FIRST, races.Winner.SECOND, races.Winner.TIE)
                return dict(zip(winners, self.choices, strict=True)).get(self._race.winner)
            case Find.STANDING:
                return round(100 * self._outcomes.up[self.result.combatant])
            case Find.CHANCE | Find.ROLL | Find.GAIN:
                return self._odds.get(self.find)
        return None

    def _worded(self, template: str) -> str:
        """One of the `WORDS`, with its blanks filled."""
        system = self.timeline.system
        amount = ""
        if isinstance(self.answer, int):
            amount = count(self.answer, system.unit)
        return template.format(
            who=self.result.combatant,
            step=f"step {self.result.step}, “{self.result.text}”",
            moment=self.about.label,
            rival=self.rival and self.rival.label,
            turn=system.turn,
            unit=system.unit,
            during=system.turn_name(self.turn),
            answer=self.answer,
            amount=amount,
            **self._odds,
        )

    @property
    def prompt(self) -> str:
        return self.wording or self._worded(WORDS[self.find].prompt)

    @property
    def solution(self) -> str:
        if self.rival:
            return races.answer(self._race)
        step = self.result
        if self.answer is None:
            return outcome(self.timeline, step)
        words = self._worded(WORDS[self.find].solution)
        if step.status in (Status.STOPPED, Status.WASTED) and step.why:
            return f"{words} {outcome(self.timeline, step)} {step.why.words}"
        return words

    def working(self) -> list[Note]:
        """The working of the steps asked about and, where they are few, of those that lead up to them."""
        if self.find is Find.STANDING:
            return self._endings()
        if self.find in ODDS:
            return [note for note in working(self.timeline, self.result) if note.rule == ODDS_RULE]
        notes = []
        for moment in filter(None, (self.about, self.rival)):
            last = step_of(self.timeline, moment)
            steps = self.timeline.lane(last.combatant).steps[: last.step]
            if len(steps) > MOST_STEPS_WORKED:
                steps = steps[-1:]
            for step in steps:
                label = ""
                if self.rival:
                    label = f"{step.combatant}’s step {step.step}: "
                elif len(steps) > 1:
                    label = f"Step {step.step}: "
                for note in (*self._bearing_on(step, steps[-1]), *self._timing(step)):
                    notes.append(note._replace(words=label + note.words))
        return notes

    def _timing(self, step: StepResult) -> Iterator[Note]:
        """What the step's own working leaves to the reader: a wait for its target, and the aim that fits in a time."""
        if not step.target or not step.shots:
            return
        fired = step.shots[-1].at
        for gone, back in self.timeline.lane(step.target).unseen:
            if back and (step.given or 0) < back <= fired:
                absence = f"from {exact_seconds(gone)} to {exact_seconds(back)}"
                yield ruling("S2", f"{step.target} is out of sight {absence}, and cannot be shot at meanwhile.")
        if self.find is Find.AIM and step.spent < step.cost and not self.timeline.clock.impulses:
            first = step.spans[0]
            length = (first.end - first.start) / first.size
            time = fired - first.start
            if time // length == step.aim:
                division = f"{exact_seconds(time)} ÷ {exact_seconds(length)} is {number(time / length)}"
                yield ruling(CLOCK_RULE, f"Divide the time by one Action: {division}. Only whole Actions count.")

    def _endings(self) -> list[Note]:
        """The working of a chance to be left standing: each shot, each way that the fight ends, and their sum."""
        notes = [ruling("S4", shot_words(self.timeline, shot)) for shot in self.timeline.shots]
        ways = self._outcomes.ways(None)
        who = self.result.combatant
        notes += [ruling("S7", _how_it_ends(way, self.timeline)) for way in ways]
        survival_chances = [f"{number(100 * way.chance)}%" for way in ways if who not in way.down]
        if len(survival_chances) > 1:
            notes.append(ruling("S7", f"So {who}’s chance of being left standing is {' + '.join(survival_chances)}."))
        return notes

    def _bearing_on(self, step: StepResult, last: StepResult) -> list[Note]:
        """Those notes of a step's working that help to answer the question, which is about `last`."""
        if step.standing_order and step.shots:
            # A standing order fires many shots. A race is decided by the first, but the working describes the last.
            return [*step.bill.working, ruling("S5", shot_words(self.timeline, step.shots[0]))]
        # Warnings to the GM that are no part of the cost.
        asides = set(step.bill.flags) - set(step.bill.working)
        irrelevant_rules = {ODDS_RULE}
        # The exact second matters only in a race, or on the impulse clock, where Actions are not evenly spaced.
        if not (self.rival or self.timeline.clock.impulses):
            irrelevant_rules.add(CLOCK_RULE)
        if step is not last:
            irrelevant_rules |= {CLOCK_RULE, ROUND_RULE}
        return [
            note
            for note in working(self.timeline, step)
            if note.rule == self.rule or (note.rule not in irrelevant_rules and note not in asides)
        ]
