"""The player's own character, who is given once and then appears in the lessons and the drills."""

from functools import partial

from markupsafe import Markup

from rulescore.campaign.open_scenario import campaign
from rulescore.core.model import figures
from rulescore.core.notation import fields
from rulescore.core.rules.character import generate
from rulescore.core.views import markup
from rulescore.learn.player import CROWE, GUN_FIGURES, character, introduction, sheet_of
from rulescore.widgets.kit.controls import Controls, row
from rulescore.widgets.learn.learner import LearnerView


class Character(LearnerView):
    """Who the player is, with a box for each of the figures named, such as "skill". Those left blank are Crowe's."""

    def __init__(self, *boxes: str) -> None:
        self._boxes = boxes
        super().__init__()

    def _set(self, key: str, text: str) -> None:
        sheet = self.learner.character | {key: text.strip()}
        if key == "weapon":
            sheet |= GUN_FIGURES  # blank, since they were the last gun's
        self.cast(sheet)

    def _box(self, ui: Controls, key: str) -> Markup:
        guns = figures.weapon_names() if key == "weapon" else []
        typed = self.learner.character.get(key, "")
        return ui.field(fields.LABELS[key], typed, partial(self._set, key), placeholder=CROWE[key], suggestions=guns)

    def show(self, ui: Controls) -> Markup:
        sheet = self.learner.character
        who = character(sheet)
        page = markup.para(introduction(who), "rs-headline")
        if not self._boxes:
            return page
        sheets = {other.name: sheet_of(other) for other in campaign().scenario.combatants if not other.hidden}
        sheets[CROWE["name"]] = {}  # the lessons' own, since an example's Crowe may have other figures
        chooser = ui.select("Take a character from the roster", [("", sheet), *sheets.items()], sheet, self.cast)
        page = row(chooser) + row(*(self._box(ui, key) for key in self._boxes), css="rs-fields") + page
        if "strength" in self._boxes and not sheet.get("actions"):
            page += markup.notes(generate(who).working)
        return page
