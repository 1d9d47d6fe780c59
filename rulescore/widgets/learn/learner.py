"""The player's progress as a widget holds it, with any error in reading or saving it."""

from collections.abc import Callable

from markupsafe import Markup

from rulescore.campaign.autosave import Damaged
from rulescore.campaign.folder import find_folder
from rulescore.campaign.open_scenario import campaign
from rulescore.core.model.problems import ScenarioError
from rulescore.core.views import markup
from rulescore.core.views.markup import Tone
from rulescore.learn.course import finished_lessons
from rulescore.learn.progress import Learner, read_learner, save_learner


class Record:
    """The player's progress. `trouble` says why it cannot be read or saved, and `praise` that a lesson is done."""

    def __init__(self) -> None:
        self.folder = find_folder()
        self.learner = Learner()
        self.trouble = self.praise = Markup()
        self._unsaved = False
        self.read()

    def read(self) -> None:
        """Reads the progress afresh, since another widget or tab may have added to it."""
        if self._unsaved:  # reading would lose the changes that could not be saved
            return
        try:
            self.learner = read_learner(self.folder)
        except Damaged as damaged:
            self.trouble = markup.notice(damaged.about("Your progress"), damaged.error.problems)
        except ScenarioError as error:
            self.trouble = markup.notice("Your progress cannot be read.", error.problems)

    def keep(self, key: str, text: str) -> None:
        """Saves how a page was left, for a reload to find."""
        self.remember(lambda learner: learner.kept.update({key: text}))

    def remember(self, change: Callable[[Learner], object]) -> None:
        """Makes a change to the progress, and saves it. If that fails, the player is told and plays on."""
        self.read()
        finished_before = finished_lessons(self.folder)
        change(self.learner)
        try:
            save_learner(self.folder, self.learner)
            self.trouble = Markup()
            self._unsaved = False
        except ScenarioError as error:
            self.trouble = markup.notice("Your progress is not being saved.", error.problems)
            self._unsaved = True
        if finished_lessons(self.folder) - finished_before:
            self.praise = markup.notice("That finishes this lesson.", tone=Tone.GOOD)
        # Tell the app to redraw, since its links show a tick beside each finished lesson.
        campaign().announce()
