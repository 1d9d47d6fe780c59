"""A fight that was saved in mid-play before format 4.

Format 3 kept a copy of the whole setup at each change, and ran the newest from 0 s. That one becomes the only setup,
and the others say when each event was given. Format 2 kept only the clock.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from yaml import Node, ScalarNode, SequenceNode

from rulescore.core.edits import plans
from rulescore.core.edits.references import rewrite
from rulescore.core.edits.rewind import as_prepared
from rulescore.core.files import play_record
from rulescore.core.files.document import Document, value_of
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


class OldPlay:
    """The record of play in one old file."""

    def __init__(self, document: Document, top: dict[str, Node]) -> None:
        self._document = document
        self._top = top
        self._entries = document.mapping(top.get("play"), "play")
        self._setups = document.sequence(self._entries.get("setups"), "play")
        self.first_setup: dict[str, Node] = {}  # its entries, once `with_log` has found them
        self.format_2_until = self._amount(value_of(top.get("play"), "format_2_until"))

    def _amount(self, node: Node | None) -> Fraction:
        return (node and self._document.scalar(node, "play", play_record.read_amount)) or Fraction(0)

    def _lines(self, entries: dict[str, Node]) -> list[str]:
        return self._document.lines_of(self._document.sequence(entries.get("events"), "events"), "events", ("play",))

    def _people(self, entries: dict[str, Node]) -> dict[str, Node]:
        nodes = self._document.sequence(entries.get("combatants"), "combatants")
        return {str(name.value): node for node in nodes if (name := value_of(node, "name"))}

    def _earlier(self, later: dict[str, Node], node: Node) -> dict[str, Node]:
        """A setup's entries in full. It is written by how it differs from the `later` one."""
        given = self._document.mapping(node, "play")
        if "first_events" in given:
            events = self._document.sequence(later.get("events"), "events")
            return later | {"events": _list(node, events[: int(self._amount(given["first_events"]))])}
        people = self._people(later)
        listed = self._document.sequence(given.get("combatants"), "play")
        found = (people.get(each.value) if isinstance(each, ScalarNode) else each for each in listed)
        return given | {"combatants": _list(node, list(filter(None, found)))}

    def with_log(self, scenario: Scenario) -> Scenario:
        """The fight with its played shots, and with each event dated by the first setup that has it."""
        if not self._setups:
            return scenario
        since: dict[str, Fraction | None] = {}  # by an event's line, or a combatant's name
        self.first_setup = self._top
        for node in reversed(self._setups):
            self.first_setup = self._earlier(self.first_setup, node)
            time = None if node is self._setups[0] else self._amount(value_of(node, "at"))
            since |= dict.fromkeys([*self._lines(self.first_setup), *self._people(self.first_setup)], time)
        dated = []
        for line, event in zip(self._lines(self._top), scenario.events, strict=True):
            if event.kind == EventKind.ARRIVE:
                line = next(iter(scenario.subjects(event)), line)  # they were expected from when they were added
            dated.append(replace(event, given=since.get(line, scenario.now)))
        rows = play_record.rows(self._document, self._entries, "shots", *play_record.SHOT_CELLS)
        names = play_record.first_names(self._document, self._entries)
        play = Play(shots=tuple(PlayedShot(*row) for row in rows), first_names=names)
        return replace(scenario, events=tuple(dated), play=play)

    def with_ranges(self, scenario: Scenario) -> Scenario:
        """The fight with the range of each played shot, which was not recorded.

        If no figure was changed in play and yet a chance differs, the file has been edited, and the range is unknown.
        """
        figures_changed = any(value_of(node, "combatants") for node in self._setups)
        with suppress(ScenarioError):
            results = tuple((shot.name, shot.result) for shot in replay(scenario).shots if shot.result)
            again = replay(replace(scenario, results=results, play=replace(scenario.play, shots=())))
            fired = {fact[:3]: fact for fact in map(as_fact, again.shots)}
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


def _list(near: Node, items: list[Node]) -> Node:
    return SequenceNode(near.tag, items, near.start_mark, near.end_mark)


def keeping(scenario: Scenario, first: Scenario) -> Scenario:
    """The fight, with its first setup as a variant if dropping the log would not give that back."""
    first = replace(first, title=scenario.title, now=Fraction(0), variants=scenario.variants)
    if replace(first, notes=scenario.notes) == as_prepared(scenario):
        return scenario
    name = free_name("As first prepared", dict(scenario.variants))
    return replace(scenario, variants=(*scenario.variants, (name, replace(first, variants=()))))


def by_format_2(scenario: Scenario, until: Fraction, to_last_result: bool) -> Scenario:
    """The fight, with format 2's rules written into the steps that were begun before `until`.

    A file of that format may have had its clock stepped back from its last result, which then counts instead.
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
                return scenario
            scenario = mended
    return scenario


def _first_only(timeline: Timeline, end: Fraction, moment: Moment) -> Moment:
    """A moment that several steps could bring on came only with the first to be written, so it may need its number."""
    if moment.who and moment.like:
        first, *later = (timeline.step(moment.who, number) for number in timeline.scenario.awaited_steps(moment))
        ends = [step.end for step in later if step.end is not None and step.end <= end]
        if ends and (first.end is None or min(ends) < first.end):
            return replace(moment, like=None, step=first.step)
    return moment


def _mended(scenario: Scenario, step: StepResult, end: Fraction) -> Scenario | None:
    """As `_as_it_was`. A step that begins just at the `end` counts only if it shares a round that had begun."""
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
        # A cost would alter the pace of this one.
        rise = Event("", EventKind.POSTURE, name, Moment(result.began or Fraction(0)), given=result.began)
        rise = replace(rise, posture=moving_pose(step.move).posture)
        if not any(replace(event, text="") == rise for event in scenario.events):
            return plans.append_event(scenario, rise)
    act = step.act
    if not isinstance(act, Act):
        return None
    if not step.move and any(note.rule == "S1" for note in bill.working):
        act = replace(act, price=acts.cost_of(scenario, act).price)
    if acts.effect_of(scenario, scenario.combatant(name), step) == Effect.TAKES_HIP_STANCE:
        act = replace(act, effect=Effect.TAKES_STANCE)
    if act == step.act:
        return None
    return plans.put_numbered_step(scenario, name, result.step, replace(step, act=act))
