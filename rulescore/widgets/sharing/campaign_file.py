"""Moving a whole campaign."""

import os
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from markupsafe import Markup

from rulescore.campaign import archive, house_acts
from rulescore.campaign.folder import PROGRESS
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.files import disk
from rulescore.core.live.live import Notice
from rulescore.core.views.markup import para
from rulescore.widgets.kit.controls import UPLOAD_MEGABYTES, Controls, row, stack
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.prep.share_picker import CHOICE
from rulescore.widgets.sharing.send import SITE_VARIABLE

FILES_IN_WORDS = {
    house_acts.FILE: "Your action table",
    PROGRESS: "Your progress in the lessons",
    CHOICE: "Your choice of what the players are given",
}


class CampaignFile(FightView):
    """Downloads the whole campaign as one file, and opens such a file."""

    fight: OpenScenario

    def _download(self) -> None:
        data = archive.pack(self.fight)
        self.download(f"Rulescore campaign {date.today()}.zip", data)
        if len(data) > UPLOAD_MEGABYTES * disk.MEGABYTE:
            self.say(f"At over {UPLOAD_MEGABYTES} MB, it is too big to open here. Unzip it, and upload what you need.")

    def _look_into(self, data: bytes, name: str) -> None:
        """Take in an uploaded campaign, asking first if it has other versions of files that are here."""
        delivery = archive.look_into(data, name, self.fight.folder)
        if not delivery.different:
            self._take_in(delivery, replacing=True)
            return
        answers: dict[str, Callable[[], object]] = {
            "Use the file’s": partial(self._take_in, delivery, replacing=True),
            "Keep mine, and add the rest": partial(self._take_in, delivery, replacing=False),
            "Cancel": lambda: None,
        }
        names = [FILES_IN_WORDS.get(file, file) for file in delivery.different]
        words = "The file has other versions of these. If you use them, Put back restores yours."
        self.say(Notice(words, names, answers))

    def _take_in(self, delivery: archive.Delivery, replacing: bool) -> None:
        shelved = archive.take_in(delivery, self.fight, replacing)
        library = self.fight.library
        remarks = []
        if notice := self.fight.take_notice():
            remarks.append(notice.words)
        if shelved:
            where = "the library’s bin" if shelved.parent == library.bin else "your library"
            remarks.append(f"The fight that was open in the file is in {where}, as “{library.title(shelved)}”.")
        if aside := delivery.set_aside:
            remarks.append(f"For safety, these files were set aside: {', '.join(aside[:5])}.")
        self.say(Notice("The campaign is open, and its encounters are in your library.", remarks))

    def _put_back(self, copy: Path) -> None:
        self._take_in(archive.look_into(copy.read_bytes(), copy.name, self.fight.folder), replacing=True)

    def draw(self, ui: Controls) -> Markup:
        def copy_row(_: int, copy: Path) -> list[object]:
            put_back = ui.button("Put back", partial(self._put_back, copy), name=f"Put back {copy.stem}")
            return [f"What was replaced on {copy.stem}", put_back]

        place = f"in {self.fight.folder}"
        if SITE_VARIABLE in os.environ:
            place = "in this browser, on this device"
        parts = [
            para(f"Your work is kept {place}."),
            row(
                ui.button("Download my campaign", self._download, primary=True),
                ui.upload("Open a downloaded campaign", ".zip", self._look_into),
            ),
        ]
        if copies := archive.replaced_copies(self.fight.folder):
            parts.append(ui.grid("copies", copies, copy_row))
        return stack(*parts, css="rs-card")
