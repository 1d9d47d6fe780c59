"""The allocation board: a row for each step, and a column for each turn.

A cell that slides holds an unseen range input, which static/board.js moves, since it can be narrower than a finger.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import Any

import ipywidgets
import traitlets
from markupsafe import Markup

from rulescore.core.edits import plans
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import StepKind
from rulescore.core.model.words import capitalised, count
from rulescore.core.notation import fields
from rulescore.core.rules.allocation import Offer, offers, open_turns, slid
from rulescore.core.rules.results.timeline import Lane, StepResult, Timeline
from rulescore.core.views.board_cells import BoardCell, offered_cell, paid_cell
from rulescore.core.views.markup import tag
from rulescore.core.views.progress_charts import PAGE, fate, page_of_turns, turns_shown
from rulescore.widgets.kit.bases import Editor
from rulescore.widgets.kit.controls import Control, Controls, row

HOW_TO_SLIDE = "Drag a cell to the right for more Actions. Point at a striped one to see why it gets none."
HOW_TO_READ = "Point at a cell to see how far its step has got."
Allocation = dict[int, list[int]]  # for each fixed Phase, the Actions allowed to each step


def _with_cell(scenario: Scenario, lane: Lane, offer: Offer, wanted: int) -> Scenario:
    """The scenario with one cell slid to `wanted`."""
    allowances = slid(scenario, lane, offer, wanted)
    return plans.allocate(scenario, scenario.index_of(lane.name), offer.turn, allowances)


def _with_allocation(scenario: Scenario, index: int, allocation: Allocation) -> Scenario:
    """The scenario with one combatant's whole allocation replaced."""
    before = _allocation_of(scenario.combatants[index])
    for turn in sorted(before | allocation):
        if before.get(turn) == allocation.get(turn):
            continue
        if turn not in open_turns(scenario):
            raise Mistake(f"Phase {turn} has begun", "Keep its numbers as they are, or Rewind at the Table.")
        scenario = plans.allocate(scenario, index, turn, allocation.get(turn))
    return scenario


def _allocation_of(who: Combatant) -> Allocation:
    return {turn: list(allowances) for turn, allowances in who.allocate}


def _read_allocation(given: object, steps: int) -> Allocation:
    """The allocation that was given from Python, checked as a file's would be."""
    example = "Give one number for each step, as in {1: [3, 2]}."
    if not (isinstance(given, Mapping) and all(isinstance(each, list | tuple) for each in given.values())):
        raise Mistake("an allocation is a list of numbers for each Phase", example)
    allocation: Allocation = {}
    for phase, allowances in given.items():
        if len(allowances) > steps:
            raise Mistake(f"Phase {phase} has {count(len(allowances), 'number')} for {count(steps, 'step')}", example)
        numbers = [fields.read_allowance(str(each)) for each in allowances]
        allocation[fields.read_phase(str(phase), allocation)] = numbers
    return allocation


def _cell_html(cell: BoardCell, slider: Markup | None = None, slides: bool = False) -> Markup:
    if not cell.says:
        return tag("td")
    css = "rs-share rs-slides" if slides else "rs-share"
    if cell.unused:
        css += " rs-unused"
    elif not cell.shown:
        css += " rs-barred"
    face = tag("div", slider, tag("b", cell.shown), css="rs-face")
    shares = f"--filled:{cell.filled:.3f};--unused:{cell.unused:.3f}"
    tabindex = None if slider else 0  # the keyboard reaches a cell by its slider, if it has one
    return tag("td", face, css=css, style=shares, data_says=cell.says, tabindex=tabindex)


class _Refused(ScenarioError, traitlets.TraitError):
    """A `value` that is not taken. Only after a TraitError does `hold_trait_notifications` put the old value back."""


class Allocations(Editor, ipywidgets.ValueWidget):
    """Slide one combatant's Actions between their steps, Phase by Phase. In Rounds, it shows what fills each.

    `value` is their fixed Phases, as in a file: `{phase: [Actions for each step]}`.
    """

    value = traitlets.Any()

    def __init__(self, fight: Live, name: str | None = None) -> None:
        super().__init__(fight, name)
        self._follow_value()
        # Apart from drawing, which stops while the board is out of sight.
        self.watch(fight, self._follow_value)

    @property
    def _who(self) -> Combatant:
        """The one whose board it is or, if they have gone, someone with no plan."""
        people = self.fight.scenario.combatants
        if self.index < len(people):
            return people[self.index]
        return Combatant("")

    def _follow_value(self) -> None:
        self.value = _allocation_of(self._who)

    @traitlets.validate("value")
    def _validate_value(self, proposal: Any) -> Allocation:
        """Offer a new value to the fight, and return the fight's allocation."""
        if proposal.value != _allocation_of(self._who):
            try:
                self.fight.edit(_with_allocation, self.index, _read_allocation(proposal.value, len(self._who.plan)))
            except ScenarioError as error:
                raise _Refused(error.problems) from None
        return _allocation_of(self._who)

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        timeline = self.fight.timeline
        if timeline is None or who.name not in timeline.scenario.names:
            return self._reset_all(ui)
        lane = timeline.lane(who.name)
        if not lane.steps:
            return Markup()
        grid = _Grid(ui, self.fight, timeline, lane)
        hint = HOW_TO_SLIDE if timeline.system.has_allocation else HOW_TO_READ
        stale = bool(self.fight.problems)
        css = "rs-allot rs-stale" if stale else "rs-allot"
        board = tag("div", grid.table(), tag("p", hint, css="rs-hint"), css=css, inert=stale)
        tools = row(grid.pager(), self._reset_all(ui), css="rs-allot-tools")
        return tag("div", board, tools, css="rs-allocations")

    def _reset_all(self, ui: Controls) -> Markup:
        """The button that frees every Phase not yet played. It is also the way out when an allocation is a mistake."""
        allocation = _allocation_of(self._who)
        unplayed = open_turns(self.fight.scenario)
        played = {turn: allowances for turn, allowances in allocation.items() if turn not in unplayed}
        if played == allocation or not self.fight.system.has_allocation:
            return Markup()
        reset = partial(self.fight.edit, _with_allocation, self.index, played)
        return ui.button("Reset all", reset, name="Reset all Phases")


class _Grid:
    """One drawing of the board's table, which shows one page of turns."""

    def __init__(self, ui: Controls, fight: Live, timeline: Timeline, lane: Lane) -> None:
        self.ui = ui
        self.fight = fight
        self.timeline = timeline
        self.lane = lane
        self.turns = page_of_turns(timeline, lane.name, fight.pages.get(lane.name))
        self.last_turn = turns_shown(timeline, lane.name)  # of the last page
        self.unplayed = open_turns(fight.scenario)
        self.offers: dict[int, list[Offer]] = {}  # in each turn, how far each step's cell can slide
        if timeline.system.has_allocation and not fight.problems:
            self.offers = offers(timeline, lane.name, self.turns)

    def pager(self) -> Markup:
        """Earlier and Later, if there is more than one page."""
        if self.last_turn <= PAGE:
            return Markup()
        page = self.turns[0] // PAGE
        earlier = later = None
        if page > 0:
            earlier = partial(self._turn_to, page - 1)
        if self.turns[-1] < self.last_turn:
            later = partial(self._turn_to, page + 1)
        return self.ui.button("‹ Earlier", earlier, repeats=True) + self.ui.button("Later ›", later, repeats=True)

    def _turn_to(self, page: int) -> None:
        self.fight.pages[self.lane.name] = page
        self.fight.announce()

    def table(self) -> Markup:
        lane, system = self.lane, self.timeline.system
        corner = tag("th", tag("b", lane.name), tag("small", f"{capitalised(system.turn)}s →"), scope="col")
        html = tag("thead", tag("tr", corner, *map(self._heading, self.turns), tag("td")))
        written = [step.source for step in lane.steps]
        rows = self.ui.each("steps", written, lambda place, _: self._row(lane.steps[place]))
        html += tag("tbody", *rows)
        if system.has_allocation:
            title = tag("th", "Actions spent", scope="row")
            html += tag("tfoot", tag("tr", title, *map(self._total, self.turns), tag("td")))
        css = "rs-crowded" if len(self.turns) > PAGE / 2 else ""
        label = f"{lane.name}’s steps, {system.turn} by {system.turn}"
        return tag("table", html, css=css, style=f"--turns:{len(self.turns)}", aria_label=label)

    def _heading(self, turn: int) -> Markup:
        """A turn's number, and whether it is played or fixed."""
        name = tag("span", f"{capitalised(self.timeline.system.turn)} ", css="rs-roomy")
        state = None
        if turn not in self.unplayed:
            state = tag("small", "played")
        elif turn in self.lane.fixed:
            index = self.timeline.scenario.index_of(self.lane.name)
            reset = partial(self.fight.edit, plans.allocate, index, turn, None)
            state = self.ui.about(str(turn), lambda: self.ui.button("reset", reset, name=f"Reset Phase {turn}"))
        return tag("th", tag("span", name, turn), state, scope="col")

    def _total(self, turn: int) -> Markup:
        """How many of a Phase's Actions are spent, and how many lost."""
        if turn > self.timeline.turns:
            return tag("td")
        ledger = self.lane.row(turn)
        lost = len(self.timeline.lost(self.lane, turn))
        if not (ledger.spent or lost):
            return tag("td")
        html = tag("span", ledger.spent, tag("span", f" of {ledger.granted}", css="rs-roomy"))
        if lost:
            html += tag("span", f"{lost} lost", css="rs-lost")
        return tag("td", html)

    def _row(self, step: StepResult) -> Markup:
        """A step's words, its cells and how it ends. A step that was over before this page has no row."""
        first_turn = self.turns[0]
        if first_turn > 1 and step.over_by(self.timeline.clock.start(first_turn)):
            return Markup()
        title = f"{step.step}. {step.text}"
        paid, ending = fate(self.timeline, step, self.last_turn)
        outcome = tag("b", ending)
        if step.cost:
            outcome = tag("span", paid) + outcome
        if step.source.kind is StepKind.WAIT:
            cells = [self._band(step)]
        else:
            cells = [self._cell(step, turn) for turn in self.turns]
        return self.ui.keyed(
            "tr",
            tag("th", title, scope="row", title=title),
            *cells,
            tag("td", outcome, title=step.why),
            css=f"rs-{step.source.kind}-step",
        )

    def _band(self, wait: StepResult) -> Markup:
        """One cell across the page, with a band for as long as the wait lasts."""
        clock = self.timeline.clock
        left = clock.start(self.turns.start)
        right = clock.start(self.turns.stop)

        def across(time: Fraction | None) -> str:
            if time is None:
                return "100%"
            return f"{float((time - left) / (right - left)):.1%}"

        edges = f"--from:{across(wait.start)};--to:{across(wait.closed)}"
        return tag("td", css="rs-band", colspan=len(self.turns), style=edges)

    def _cell(self, step: StepResult, turn: int) -> Markup:
        """What a step is paid in a turn, as a slider if that can still be changed."""
        offered = self.offers.get(turn, [])
        played = turn not in self.unplayed
        if played or step.step > len(offered):
            return _cell_html(paid_cell(self.timeline, step, turn, played=played))
        offer = offered[step.step - 1]
        cell = offered_cell(self.timeline, offer)
        if not cell.says:
            return tag("td")
        name = f"{step.step}. {step.text}, Phase {turn}"

        def slide(sent: dict[str, float]) -> None:
            wanted = max(0, min(int(sent["amount"]), offer.limit))
            gesture = (name, sent["gesture"])
            if sent.get("cancelled"):
                self.fight.edit(lambda start: start, gesture=gesture)  # back to where the drag began
            elif wanted != offer.value:
                self.fight.edit(_with_cell, self.lane, offer, wanted, gesture=gesture)

        slider = tag(
            "input",
            type="range",
            max=max(1, offer.value, self.lane.granted(turn)),
            aria_label=name,
            aria_description=cell.says,
            data_key=self.ui.add(str(turn), Control("slider", name, slide, str(offer.value))),
            data_on="slide",
            data_value=offer.value,
            data_limit=offer.limit,
        )
        return _cell_html(cell, slider, slides=offer.limit > 0)
