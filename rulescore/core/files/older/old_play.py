"""A fight that was saved in mid-play before format 4.

Format 3 kept a copy of the whole setup at each change, and ran the newest from 0 s. That one becomes the only setup,
and the others say when each event was given. Format 2 kept only the clock.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import starmap

from yaml import MappingNode, ScalarNode, SequenceNode

from rulescore.core.edits import plans
from rulescore.core.edits.references import rewrite
from rulescore.core.edits.rewind import as_prepared
from rulescore.core.files import play_record
from rulescore.core.files.document import Entry, line_or_nothing
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Play, PlayedShot, Scenario
from rulescore.core.model.steps import Act, Effect, Moment, Price
from rulescore.core.notation.fields import free_name
from rulescore.core.rules import acts
from rulescore.core.rules.facts import as_fact
from rulescore.core.rules.pose import moving_pose
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.rules.simulate import replay

NO_RANGE = "Some played shots show no range, since the file's figures no longer give the chances that they had."


def _amount(entry: Entry) -> Fraction:
    return entry.optional(play_record.read_amount) or Fraction(0)


def _event_lines(setup: Entry) -> list[str]:
    return list(map(line_or_nothing, setup["events"].items))


def _people(setup: Entry) -> dict[str, Entry]:
    return {str(who["name"].node.value): who for who in setup["combatants"].items}


def _with_list(setup: Entry, key: str, items: list[Entry]) -> Entry:
    """The setup with another list under one key."""
    start = setup.node.start_mark
    nodes = {name: entry.node for name, entry in setup.mapping().items()}
    nodes[key] = SequenceNode("", [item.node for item in items], start)
    pairs = [(ScalarNode("", name, start), node) for name, node in nodes.items()]
    return replace(setup, node=MappingNode("", pairs, start))


def _in_full(setup: Entry, later: Entry) -> Entry:
    """A whole setup. It is written by how it differs from the `later` one."""
    if setup["first_events"]:
        return _with_list(later, "events", later["events"].items[: int(_amount(setup["first_events"]))])
    people = _people(later)
    found = (people.get(who.node.value) if who.is_single else who for who in setup["combatants"].sequence())
    return _with_list(setup, "combatants", list(filter(None, found)))


class OldPlay:
    """The record of play in one old file."""

    def __init__(self, top: Entry) -> None:
        self._top = top
        self._record = top["play"]
        self._record.mapping()
        self.setups = self._record["setups"].sequence()
        self.first_setup = top  # until `with_log` has found it
        self.format_2_until = _amount(self._record["format_2_until"])

    def with_log(self, scenario: Scenario) -> Scenario:
        """The fight with its played shots, and with each event dated by the first setup that has it."""
        if not self.setups:
            return scenario
        since: dict[str, Fraction | None] = {}  # by an event's line, or a combatant's name
        for setup in reversed(self.setups):
            self.first_setup = _in_full(setup, self.first_setup)
            time = None if setup is self.setups[0] else _amount(setup["at"])
            since |= dict.fromkeys([*_event_lines(self.first_setup), *_people(self.first_setup)], time)
        dated = []
        for line, event in zip(_event_lines(self._top), scenario.events, strict=True):
            if event.kind == EventKind.ARRIVE:
                line = next(iter(scenario.subjects(event)), line)  # they were expected from when they were added
            dated.append(replace(event, given=since.get(line, scenario.now)))
        shots = starmap(PlayedShot, play_record.rows(self._record["shots"], *play_record.SHOT_CELLS))
        play = Play(shots=tuple(shots), first_names=play_record.first_names(self._record))
        return replace(scenario, events=tuple(dated), play=play)

    def with_ranges(self, scenario: Scenario) -> Scenario:
        """The fight with the range of each played shot, which was not recorded.

        If no figure was changed in play and yet a chance differs, the file has been edited, and the range is unknown.
        """
        figures_changed = any(setup["combatants"] for setup in self.setups)
        with suppress(ScenarioError):
            results = tuple((shot.name, shot.result) for shot in replay(scenario).shots if shot.result)
            again = replay(replace(scenario, results=results, play=replace(scenario.play, shots=())))
            fired = {fact[:3]: fact for fact in map(as_fact, again.shots)}  # by time, shooter and target
            shots = []
            for shot in scenario.play.shots:
                fact = fired.get(shot[:3], shot)
                if figures_changed or fact.chance == shot.chance or shot.at > scenario.now:
                    shot = shot._replace(metres=fact.metres)
                elif NO_RANGE not in scenario.notes:
                    scenario = replace(scenario, notes=f"{scenario.notes}\n\n{NO_RANGE}".strip())
                shots.append(shot)
            return replace(scenario, play=replace(scenario.play, shots=tuple(shots)))
        return scenario


def with_first_setup(scenario: Scenario, first: Scenario) -> Scenario:
    """The fight, with its first setup as a variant if dropping the log would not give that back."""
    first = replace(first, title=scenario.title, now=Fraction(0), variants=scenario.variants)
    if replace(first, notes=scenario.notes) == as_prepared(scenario):
        return scenario
    name = free_name("As first prepared", dict(scenario.variants))
    return replace(scenario, variants=(*scenario.variants, (name, replace(first, variants=()))))


def by_format_2(scenario: Scenario, until: Fraction, to_last_result: bool) -> Scenario:
    """The fight, with format 2's rules written into the steps that were begun before `until`.

    `to_last_result` goes on to the last shot with a result, since that format's clock could be stepped back from it.
    A fight with a mistake cannot be run, so its record only notes that this is still to do.
    """
    with suppress(ScenarioError):
        while until:  # each change can move every later step, so it is one at a time
            timeline = replay(scenario)
            end = max([until, *(shot.at for shot in timeline.shots if shot.result and to_last_result)])
            begun = sorted((step.began, step.combatant, step.step) for step in timeline.steps if step.began is not None)
            tries = (
                _mended(scenario, timeline.step(name, number), end) for began, name, number in begun if began <= end
            )
            mended = next(filter(None, tries), None) or rewrite(scenario, moment=partial(_first_only, timeline, end))
            if mended == scenario:
                until = Fraction(0)  # nothing is left to upgrade
            scenario = mended
    return replace(scenario, play=replace(scenario.play, upgrade_until=until))


def _first_only(timeline: Timeline, end: Fraction, moment: Moment) -> Moment:
    """The moment, tied to its first matching step if a later match ends sooner. Format 2 waited only for the first."""
    if moment.who and moment.like:
        first, *later = (timeline.step(moment.who, number) for number in timeline.scenario.awaited_steps(moment))
        ends = [step.end for step in later if step.end is not None and step.end <= end]
        if ends and (first.end is None or min(ends) < first.end):
            return replace(moment, like=None, step=first.step)
    return moment


def _mended(scenario: Scenario, step: StepResult, end: Fraction) -> Scenario | None:
    """`_as_it_was`, but None for a step that begins at `end`, unless it is in a round already under way."""
    mended = _as_it_was(scenario, step)
    if mended and step.began == end:
        timeline = replay(mended)
        spans = timeline.step(step.combatant, step.step).spans
        if timeline.system.splits_turns or not spans or timeline.clock.start(spans[0].turn) >= end:
            return None
    return mended


def _as_it_was(scenario: Scenario, result: StepResult) -> Scenario | None:
    """The fight with one step going as it did in format 2, or None if it already does.

    A move did not pay to rise, a change of posture cost its own row, and there was no hip stance.
    """
    step, name, bill = result.source, result.combatant, result.bill
    if step.move and bill.rising:
        strides = Fraction(bill.move_cost - len(bill.rising))
        if step.move.distance and step.move.distance.metric == strides * bill.pace:
            priced = replace(step, move=replace(step.move, price=Price(strides, "actions")))
            return plans.put_numbered_step(scenario, name, result.step, priced)
        # Stating a cost would change this move's pace, so an event changes their posture for free.
        rise = Event("", EventKind.POSTURE, name, Moment(result.began or Fraction(0)), given=result.began)
        rise = replace(rise, posture=moving_pose(step.move).posture)
        if not any(replace(event, text="") == rise for event in scenario.events):
            return plans.append_event(scenario, rise)
    act = step.act
    if not isinstance(act, Act):
        return None
    if not step.move and any(note.rule == "S1" for note in bill.working):  # a change of posture
        act = replace(act, price=acts.cost_of(scenario, act).price)
    if acts.effect_of(scenario, scenario.combatant(name), step) == Effect.TAKES_HIP_STANCE:
        act = replace(act, effect=Effect.TAKES_STANCE)
    if act == step.act:
        return None
    return plans.put_numbered_step(scenario, name, result.step, replace(step, act=act))
