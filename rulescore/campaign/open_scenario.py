"""The campaign's open scenario: saved after every change, and shared by every page and tab."""

from functools import cache, partial
from pathlib import Path

from rulescore.campaign import house_acts
from rulescore.campaign.autosave import Autosave, Damaged
from rulescore.campaign.folder import find_folder
from rulescore.campaign.leftovers import bin_unsettled, shelve_drafts
from rulescore.campaign.library import Library
from rulescore.core.files.examples import example
from rulescore.core.live.afterwards import afterwards
from rulescore.core.live.live import Live, Notice
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import ListedAct
from rulescore.core.rules.results.timeline import Timeline

UNREADABLE_ACTS = "Your action table cannot be read, so it is not in use. It has been left as it is."
NOT_SAVED = "Your last change is not saved. Download it from Prep’s Library to keep it."
CONFLICT = (
    "Another tab has changed this scenario too, and neither has been overwritten. "
    "The one that you do not choose stays in the library’s bin."
)
# What the user is told, and the function that moves that kind of work into the library.
LEFTOVERS = {
    "Two tabs changed the scenario at once. The version that is not open is in Prep’s Library:": bin_unsettled,
    "Variants that you had not kept are now in the library:": shelve_drafts,
}


class OpenScenario(Live):
    """The live scenario of the campaign in `folder`. Unlike a scratch copy, it saves every change."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.library = Library(folder)
        self.autosave = Autosave(folder)
        self._troubles: dict[str, Notice] = {}  # standing warnings, by topic (such as "saving")
        super().__init__(self._read_autosave() or example("window"))
        self._read_acts()
        self.shelve_leftovers()

    def troubles(self) -> list[Notice]:
        return [*self._troubles.values(), *super().troubles()]

    def _read_autosave(self) -> Scenario | None:
        """The saved scenario. If it is damaged, there is none, and the user is told."""
        try:
            return self.autosave.read()
        except Damaged as damaged:
            self._troubles["autosave"] = Notice(damaged.about("The autosave"), damaged.error.problems, bad=True)
            return None

    def _read_acts(self) -> None:
        def tell(remark: str) -> None:
            self._troubles["acts"] = Notice(remark)

        self._troubles.pop("acts", None)
        try:
            self.own_acts = house_acts.own_rows(self.folder, tell)
        except ScenarioError as error:
            self._troubles["acts"] = Notice(UNREADABLE_ACTS, error.problems, bad=True)

    def shelve_leftovers(self) -> None:
        """Move into the library any work that was left outside it, and tell the user."""
        for message, shelve in LEFTOVERS.items():
            close = {"Close": partial(self._dismiss, message)}
            try:
                names = shelve(self.library)
                if names:
                    self._troubles[message] = Notice(message, names, close)
            except ScenarioError as error:
                self._troubles[message] = Notice("Some earlier work cannot be read.", error.problems, close, bad=True)

    def _dismiss(self, topic: str) -> None:
        self._troubles.pop(topic, None)
        self.announce()

    def _use_acts(self, acts: dict[str, ListedAct]) -> None:
        house_acts.save_changes(self.folder, self.own_acts, acts)
        self._troubles.pop("acts", None)  # the file is now as Rulescore writes it
        super()._use_acts(acts)

    def open(self, scenario: Scenario) -> None:
        """Put another scenario in this one's place, and keep this one in the bin if it is saved nowhere else."""
        if scenario == self.scenario:
            return
        self.library.note_opened(None)
        if self.library.keep_safe(self.scenario) in self.library.binned():
            self.notice = Notice("What was here before is in the library’s bin, and Undo brings it back.")
        super().open(scenario)

    def _become(self, scenario: Scenario, run: Timeline | ScenarioError | None = None) -> None:
        try:
            # The widgets redraw first, so that saving adds nothing to the wait.
            super()._become(scenario, run)
        finally:
            afterwards(self._save)

    def _save(self) -> None:
        earlier_trouble = self._troubles.pop("saving", None)
        trouble = self._write_autosave()
        if trouble:
            self._troubles["saving"] = trouble
            self.notice = trouble
        if earlier_trouble or trouble:
            self.announce()

    def _write_autosave(self) -> Notice | None:
        """Save the scenario. Returns what the user must be told if that could not be done."""
        try:
            if self.autosave.write(self.scenario):
                return None
        except ScenarioError as error:
            return Notice(NOT_SAVED, error.problems, bad=True)
        answers = {
            "Keep this tab’s": partial(self.settle, keep_mine=True),
            "Use the other tab’s": partial(self.settle, keep_mine=False),
        }
        return Notice(CONFLICT, answers=answers, bad=True)

    def catch_up(self) -> None:
        """Take on what another tab has saved, unless this one has unsaved changes of its own."""
        acts_before = self.own_acts
        self._read_acts()
        behind = "saving" not in self._troubles and self.autosave.changed_elsewhere()
        if not behind and acts_before == self.own_acts:
            return
        # Clear Undo and Redo. Otherwise one Undo here would silently revert everything done in the other tab.
        self.past.clear()
        self.future.clear()
        self._gesture = None
        if behind:
            self._become(self.with_acts(self._read_autosave() or self.scenario))
            self.notice = Notice("This page now shows the changes made in another tab.")
        else:
            self.announce()

    def settle(self, keep_mine: bool) -> None:
        """End a conflict between two tabs. The version not chosen goes to the bin."""
        theirs = self._read_autosave() or self.scenario
        if keep_mine:
            self.library.keep_safe(theirs)
        else:
            self.library.keep_safe(self.scenario)
            super().open(theirs)
        self._save()


@cache
def open_scenario(folder: Path) -> OpenScenario:
    """The one OpenScenario of a folder, which all of a kernel's widgets share."""
    return OpenScenario(folder)


def campaign() -> OpenScenario:
    """The campaign's open scenario. Every widget made on it follows it, and every change is saved."""
    return open_scenario(find_folder())


def encounter(name: str) -> Scenario:
    """One of the encounters in the campaign's library, by name."""
    library = Library(find_folder())
    return library.read(library.named(name))
