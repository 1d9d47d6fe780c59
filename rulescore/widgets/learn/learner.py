"""The base of the widgets that read and save the player's progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from markupsafe import Markup

from rulescore.campaign.autosave import Damaged
from rulescore.campaign.folder import find_folder
from rulescore.campaign.open_scenario import campaign
from rulescore.core.live.live import Live
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import ScenarioError
from rulescore.core.views import markup
from rulescore.core.views.markup import Tone
from rulescore.learn.course import finished_lessons
from rulescore.learn.player import character
from rulescore.learn.progress import Learner, read_learner, save_learner
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.kit.view import View


class LearnerView(View):
    """A widget whose work is saved with the player's progress, under `key`.

    It begins again whenever that work or the player's character is changed from elsewhere, as by Reset my progress.
    """

    def __init__(self, key: str = "", follows: Live | None = None, own: bool = True) -> None:
        self._key = key
        self._own = own  # whether the player's own character appears in it
        self.folder = find_folder()
        self.learner = Learner()
        self._trouble = Markup()  # why the progress cannot be read or saved
        self._praise = Markup()
        self._unsaved = False
        self._read()
        self.begin()
        super().__init__(follows)
        self.watch(campaign(), self.redraw)

    def begin(self) -> None:
        """Takes up what is saved."""

    def show(self, ui: Controls) -> Markup:
        raise NotImplementedError

    def saved(self) -> object:
        """All of the progress that `begin` depends on."""
        return self.learner.character, self.learner.answers.get(self._key), self.learner.kept.get(self._key)

    def draw(self, ui: Controls) -> Markup:
        before = self.saved()
        self._read()
        if self.saved() != before:
            self._praise = Markup()
            self.begin()
        return self._trouble + self.show(ui) + self._praise

    def _read(self) -> None:
        """Reads the progress afresh, since another widget or tab may have added to it."""
        if self._unsaved:  # reading would lose the changes that could not be saved
            return
        try:
            self.learner = read_learner(self.folder)
        except Damaged as damaged:
            self._trouble = markup.notice(damaged.about("Your progress"), damaged.error.problems)
        except ScenarioError as error:
            self._trouble = markup.notice("Your progress cannot be read.", error.problems)

    @property
    def player(self) -> Combatant | None:
        """The player's own character, if they have given one and this widget uses it."""
        if self._own and self.learner.character:
            return character(self.learner.character)
        return None

    def cast(self, sheet: dict[str, str]) -> None:
        """Makes this the player's own character, or with an empty sheet goes back to Crowe. Bad figures are refused."""
        character(sheet)
        with self.saving():
            self.learner.character = sheet

    def keep(self, key: str, text: str) -> None:
        """Saves how a page was left, for a reload to find."""
        with self.saving():
            self.learner.kept[key] = text

    def answer(self, text: str) -> None:
        """Saves the answer to this widget's task, which counts toward its lesson's tick."""
        finished_before = finished_lessons(self.folder)
        with self.saving():
            self.learner.answers[self._key] = text
        if finished_lessons(self.folder) - finished_before:
            self._praise = markup.notice("That finishes this lesson.", tone=Tone.GOOD)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Saves what the block changes in `learner`. If that fails, the player is told and plays on."""
        self._read()
        yield
        try:
            save_learner(self.folder, self.learner)
            self._trouble = Markup()
            self._unsaved = False
        except ScenarioError as error:
            self._trouble = markup.notice("Your progress is not being saved.", error.problems)
            self._unsaved = True
        # This redraws every LearnerView, and the app's links, which show a tick beside each finished lesson.
        campaign().announce()
