"""The open scenario, with its Timeline, undo history and autosave. Widgets hold none of it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from ..edits.references import reread
from ..files.pinning import pinned
from ..rules.problems import Problem, ScenarioError
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.steps import Cost
from ..rules.timeline import Timeline
from . import action_table
from .autosave import Autosave, Damaged
from .history import History
from .library import Library, example

Edit = Callable[[Scenario], Scenario]


class Store(History):
    def __init__(self, folder: Path, on_change: Callable[[], None] = lambda: None) -> None:
        super().__init__(lambda: self.scenario, self._jump_to)
        self.folder = folder
        self.library = Library(folder)
        self.autosave = Autosave(folder)
        self.on_change = on_change
        self.timeline: Timeline | None = None  # the last one that could be worked out
        self.problems: tuple[Problem, ...] = ()
        self.conflict = False
        self.unsaved: ScenarioError | None = None
        self.trouble: tuple[str, ScenarioError] | None = None  # with a file that was read
        self.table: dict[str, Cost] = action_table.whole_table({})
        self._gesture: object = None
        self.read_table()
        saved = self._read_autosave()
        self.first_visit = saved is None
        self.scenario: Scenario = saved or example("window")
        self._run()

    def read_table(self) -> None:
        try:
            self.table = action_table.whole_table(action_table.own_rows(self.folder))
        except ScenarioError as error:
            self.trouble = ("Your action table cannot be read, so it is not in use. It has been left as it is.", error)

    def _read_autosave(self) -> Scenario | None:
        try:
            return self.autosave.read()
        except Damaged as damaged:
            self.trouble = (damaged.about("The autosave"), damaged.error)
            return None

    def _run(self) -> None:
        try:
            self.timeline, self.problems = simulate(self.scenario), ()
        except ScenarioError as error:
            self.problems = error.problems

    def _become(self, scenario: Scenario, rerun: bool = True) -> None:
        self.scenario = scenario
        if rerun:
            self._run()
        try:
            # The page redraws first, so that saving adds nothing to the wait.
            self.on_change()
        finally:
            self._save()

    def _jump_to(self, scenario: Scenario) -> None:
        self._gesture = None
        self._become(scenario)

    def _save(self) -> None:
        before = (self.conflict, self.unsaved)
        try:
            self.conflict, self.unsaved = not self.autosave.write(self.scenario), None
        except ScenarioError as error:
            self.unsaved = error
        if (self.conflict, self.unsaved) != before:
            self.on_change()

    def with_table(self, scenario: Scenario) -> Scenario:
        carried = pinned(scenario, self.table)
        return scenario if carried is scenario else reread(carried)

    def edit(self, change: Edit, gesture: object = None) -> None:
        """Edits of one gesture, such as a drag, all start from where it began and undo as one."""
        continuing = gesture is not None and gesture == self._gesture
        base = self.past[-1] if continuing else self.scenario
        scenario = self.with_table(change(base))
        if scenario == self.scenario:
            self.on_change()
            return
        if not continuing:
            self.remember()
        self._gesture = gesture
        if continuing and scenario == base:
            self.past.pop()
            self._gesture = None
        self._become(scenario)

    def edit_if_playable(self, scenario: Scenario) -> None:
        """Raises ScenarioError, having changed nothing, if the scenario has mistakes."""
        scenario = self.with_table(scenario)
        self.timeline, self.problems, self._gesture = simulate(scenario), (), None
        self.remember()
        self._become(scenario, rerun=False)

    def open(self, scenario: Scenario) -> bool:
        """Replace the scenario, and say whether the old one had to be put in the bin."""
        scenario, binned = self.with_table(scenario), self.library.keep_safe(self.scenario)
        if scenario != self.scenario:
            self.timeline = None
        self.edit(lambda _: scenario)
        return binned

    def go_to(self, now: Fraction) -> None:
        """Move the table's clock. That changes no result, so nothing is run again and nothing is to undo."""
        self._become(replace(self.scenario, now=now), rerun=False)

    def catch_up(self) -> bool:
        """Take on what another tab has saved, if this one has nothing of its own at stake."""
        self.read_table()
        if self.conflict or self.unsaved or not self.autosave.changed_elsewhere():
            return False
        # One Undo would otherwise take back, unseen, all that was done there.
        self.past.clear()
        self.future.clear()
        self._jump_to(self.with_table(self._read_autosave() or self.scenario))
        return True

    def settle(self, keep_mine: bool) -> None:
        """End a conflict. The version not chosen is in the bin."""
        theirs = self._read_autosave() or self.scenario
        if keep_mine:
            self.library.keep_safe(theirs)
        else:
            self.edit(lambda _: theirs)
        self._save()
