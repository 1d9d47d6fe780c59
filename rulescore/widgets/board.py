"""The allocation board: a row for each step, and a column for each turn."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import ipywidgets
import traitlets
from markupsafe import Markup

from rulescore.core.edits import plans
from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.model.words import capitalised, count
from rulescore.core.notation import fields
from rulescore.core.rules.allocation import Offer, offers, open_turns, slid
from rulescore.core.rules.results.timeline import Lane, StepResult, Timeline
from rulescore.core.views.board_cells import BoardCell, offered_cell, paid_cell
from rulescore.core.views.markup import tag
from rulescore.core.views.progress_charts import PAGE, fate, page_of_turns, turns_shown
from rulescore.widgets.kit.bases import Editor
from rulescore.widgets.kit.controls import Control, Controls, row

HOW_TO_SLIDE = "Drag a cell, or use the arrow keys. Raising one takes unspent Actions, then the last other step’s."
HOW_TO_READ = "Point at a cell to see how far its step has got."
Rows = dict[int, list[int]]


def _slid(scenario: Scenario, lane: Lane, offer: Offer, wanted: int) -> Scenario:
    return plans.allocate(scenario, scenario.index_of(lane.name), offer.turn, slid(scenario, lane, offer, wanted))


def _allocated(scenario: Scenario, index: int, rows: Rows) -> Scenario:
    before = _rows(scenario.combatants[index])
    for turn in before | rows:
        if before.get(turn) != rows.get(turn):
            scenario = plans.allocate(scenario, index, turn, rows.get(turn))
    return scenario


def _rows(who: Combatant | None) -> Rows:
    return {turn: list(allowances) for turn, allowances in who.allocate} if who else {}


def _read_rows(given: object, steps: int) -> Rows:
    example = "Give one number for each step, as in {1: [3, 2]}."
    if not (isinstance(given, Mapping) and all(isinstance(each, list | tuple) for each in given.values())):
        raise Mistake("an allocation is a list of numbers for each Phase", example)
    rows: Rows = {}
    for phase, allowances in given.items():
        if len(allowances) > steps:
            raise Mistake(f"Phase {phase} has {count(len(allowances), 'number')} for {count(steps, 'step')}", example)
        rows[fields.read_phase(str(phase), rows)] = [fields.read_allowance(str(each)) for each in allowances]
    return rows


def _cell_html(cell: BoardCell, css: str, slider: Markup | None = None) -> Markup:
    if not cell.says:
        return Markup("<td></td>")
    face = tag("div", slider, tag("b", cell.shown), tag("i", cell.rule) if cell.rule else None, css="rs-face")
    shares = f"--filled:{cell.filled:.3f};--unused:{cell.unused:.3f}"
    css += " rs-unused" if cell.unused else "" if cell.shown else " rs-barred"
    return tag("td", face, css=css, style=shares, data_says=cell.says, tabindex=None if slider else 0)


class _Refused(ScenarioError, traitlets.TraitError):
    """Only after a TraitError does `hold_trait_notifications` put the old value back."""


class Allocations(Editor, ipywidgets.ValueWidget):
    """Slide one combatant's Actions between their steps, Phase by Phase. In Rounds, it shows what fills each.

    `value` is their fixed Phases, as in a file: `{phase: [Actions for each step]}`.
    """

    value = traitlets.Any()

    def __init__(self, fight: Live, name: str | None = None) -> None:
        super().__init__(fight, name)
        self._keep_value()
        # Apart from drawing, which stops while the board is out of sight.
        self.watch(fight, self._keep_value)

    @property
    def _who(self) -> Combatant | None:
        people = self.fight.scenario.combatants
        return people[self.index] if self.index < len(people) else None

    @property
    def _open(self) -> range:
        return open_turns(self.fight.scenario)

    def _keep_value(self) -> None:
        self.value = _rows(self._who)

    @traitlets.validate("value")
    def _validate_value(self, proposal: Any) -> Rows:
        if proposal.value != _rows(self._who):
            try:
                self._put(proposal.value)
            except ScenarioError as error:
                raise _Refused(error.problems) from None
        return _rows(self._who)

    def _put(self, value: object) -> None:
        who = self._who
        rows = _read_rows(value, len(who.plan) if who else 0)
        changed = [turn for turn in rows | _rows(who) if rows.get(turn) != _rows(who).get(turn)]
        if begun := [turn for turn in changed if turn not in self._open]:
            raise Mistake(f"Phase {min(begun)} has begun", "Keep its numbers as they are, or Rewind at the Table.")
        self.fight.edit(_allocated, self.index, rows)

    def _turn_to(self, name: str, page: int) -> None:
        self.fight.pages[name] = page
        self.fight.announce()

    def edit(self, ui: Controls, index: int, who: Combatant) -> Markup:
        timeline = self.fight.timeline
        if timeline is None or who.name not in timeline.scenario.names:
            return self._reset_all(ui)
        lane, last = timeline.lane(who.name), turns_shown(timeline, who.name)
        if not lane.steps:
            return Markup()
        turns = page_of_turns(timeline, who.name, self.fight.pages.get(who.name))
        pager = None
        if last > PAGE:
            page, turn_to = turns[0] // PAGE, partial(self._turn_to, who.name)
            pager = ui.button("‹ Earlier", partial(turn_to, page - 1) if page else None, repeats=True)
            pager += ui.button("Later ›", partial(turn_to, page + 1) if turns[-1] < last else None, repeats=True)
        hint = HOW_TO_SLIDE if timeline.system.has_allocation else HOW_TO_READ
        stale = bool(self.fight.problems)
        grid = _Grid(ui, self.fight, timeline, lane, turns).table(last)
        board = tag(
            "div", grid, tag("p", hint, css="rs-hint"), css="rs-allot rs-stale" if stale else "rs-allot", inert=stale
        )
        tools = row(pager, self._reset_all(ui), css="rs-allot-tools")
        return tag("div", board, tools, css="rs-allocations")

    def _reset_all(self, ui: Controls) -> Markup:
        """Also the way out when an allocation is itself the mistake."""
        kept = {turn: allowances for turn, allowances in _rows(self._who).items() if turn not in self._open}
        if kept == _rows(self._who) or not self.fight.system.has_allocation:
            return Markup()
        return ui.button("Reset all", partial(self.fight.edit, _allocated, self.index, kept), name="Reset all Phases")


class _Grid:
    """One drawing of the table."""

    def __init__(self, ui: Controls, fight: Live, timeline: Timeline, lane: Lane, turns: range) -> None:
        self.ui, self.fight, self.timeline, self.lane, self.turns = ui, fight, timeline, lane, turns
        self.index, self.open = timeline.scenario.index_of(lane.name), open_turns(fight.scenario)
        self.offers: dict[int, list[Offer]] = {}
        if timeline.system.has_allocation and not fight.problems:
            self.offers = offers(timeline, lane.name, turns)

    def table(self, last: int) -> Markup:
        lane, system = self.lane, self.timeline.system
        corner = tag("th", tag("b", lane.name), tag("small", f"{capitalised(system.turn)}s →"), scope="col")
        head = tag("tr", corner, *map(self._heading, self.turns), tag("td"))
        rows = self.ui.each("steps", [step.source for step in lane.steps], lambda n, _: self._row(lane.steps[n], last))
        foot = None
        if system.has_allocation:
            foot = tag(
                "tfoot", tag("tr", tag("th", "Actions spent", scope="row"), *map(self._total, self.turns), tag("td"))
            )
        css = "rs-crowded" if len(self.turns) > PAGE / 2 else ""
        label = f"{lane.name}’s steps, {system.turn} by {system.turn}"
        body = tag("thead", head), tag("tbody", *rows), foot
        return tag("table", *body, css=css, style=f"--turns:{len(self.turns)}", aria_label=label)

    def _heading(self, turn: int) -> Markup:
        name = tag("span", f"{capitalised(self.timeline.system.turn)} ", css="rs-roomy") + str(turn)
        state = None
        if turn not in self.open:
            state = tag("small", "played")
        elif turn in self.lane.fixed:
            reset = partial(self.fight.edit, plans.allocate, self.index, turn, None)
            state = self.ui.about(str(turn), lambda: self.ui.button("fixed", reset, name=f"Reset Phase {turn}"))
        return tag("th", tag("span", name), state, scope="col")

    def _total(self, turn: int) -> Markup:
        if turn > self.timeline.turns:
            return tag("td")
        ledger = self.lane.row(turn)
        spent = tag("span", ledger.spent, tag("span", f" of {ledger.granted}", css="rs-roomy"))
        lost = tag("span", f"{ledger.lost} lost", css="rs-lost") if ledger.lost else None
        return tag("td", spent, lost)

    def _row(self, step: StepResult, last: int) -> Markup:
        if self.turns[0] > 1 and step.over_by(self.timeline.clock.start(self.turns[0])):
            return Markup()
        title = f"{step.step}. {step.text}"
        paid, ending = fate(self.timeline, step, last)
        summary = tag(
            "td", tag("span", paid) if step.cost else None, tag("b", ending), title=step.why and str(step.why)
        )
        cells = (self._cell(step, turn) for turn in self.turns)
        return self.ui.keyed(
            "tr", tag("th", title, scope="row", title=title), *cells, summary, css=f"rs-{step.source.kind}-step"
        )

    def _cell(self, step: StepResult, turn: int) -> Markup:
        offered = self.offers.get(turn, [])
        if turn not in self.open or step.step > len(offered):
            return _cell_html(paid_cell(self.timeline, step, turn, played=turn not in self.open), "rs-share")
        offer = offered[step.step - 1]
        cell = offered_cell(self.timeline, offer)
        if not cell.says:
            return _cell_html(cell, "")
        name = f"{step.step}. {step.text}, Phase {turn}"

        def slide(sent: dict[str, float]) -> None:
            wanted, gesture = max(0, min(int(sent["amount"]), offer.limit)), (name, sent["gesture"])
            if sent.get("cancelled"):
                self.fight.edit(lambda start: start, gesture=gesture)
            elif wanted != offer.value:
                self.fight.edit(_slid, self.lane, offer, wanted, gesture=gesture)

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
        return _cell_html(cell, "rs-share rs-slides" if offer.limit else "rs-share", slider)
