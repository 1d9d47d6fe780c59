"""Sending links, showing what one carries, and moving a whole campaign."""

import os
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from enum import StrEnum
from functools import partial
from pathlib import Path

import ipywidgets
from markupsafe import Markup

from ..campaign import archive
from ..campaign.folder import STATE
from ..campaign.live import Live, Notice
from ..campaign.open_scenario import OpenScenario
from ..files import disk
from ..files.links import Link, LinkKind, read_link, site_address, write_link
from ..model.problems import Mistake, ScenarioError
from ..views import markup
from ..views.markup import heading, para, tag
from ..views.sharing import given_out, is_stand_in
from .address import address
from .charts import TimelineChart
from .controls import UPLOAD_MEGABYTES, Controls, row, stack
from .layout import Deck, Stack
from .mistakes import Mistakes
from .prep.share_picker import SharePicker
from .view import Html, View
from .words import Account, Headline

SITE_VARIABLE = "RULESCORE_SITE"  # set only in the browser, to the site's own address
CHAT_LIMIT = 2000
# A browser allows copying only within the click itself, so this cannot go by way of Python.
COPY = (
    "this.parentNode.querySelector('input').select();"
    "this.textContent = document.execCommand('copy') ? 'Copied' : 'Copy it by hand'"
)
FILES_IN_WORDS = {"action-table.yaml": "Your action table", f"{STATE}/learner.json": "Your progress in the lessons"}


class Offer(StrEnum):
    SCENARIO = "Players’ scenario"
    EXERCISE = "Exercise"
    CHARACTER = "Character for drills"
    WHOLE = "Everything, for a GM"


PURPOSES = {
    Offer.SCENARIO: "They see how their part plays out, and can keep a copy to change.",
    Offer.EXERCISE: "They are asked to work out their part, and are then shown the answers.",
    Offer.CHARACTER: "One player practises with their own character’s numbers.",
    Offer.WHOLE: "Not for players: it holds every side, those who are hidden, your notes and your variants.",
}


class SendLink(View):
    """Makes a link to the site that carries the scenario, or the players' part of it."""

    def __init__(self, fight: OpenScenario) -> None:
        self.fight = fight
        self._offer, self._picker = Offer.SCENARIO, SharePicker()
        self._site_file = fight.folder / STATE / "site-address.txt"
        self._made: tuple[object, Link, str] | None = None
        super().__init__(fight)

    def _site(self) -> str:
        told = self._site_file.read_text(encoding="utf-8", errors="replace") if self._site_file.is_file() else ""
        return os.environ.get(SITE_VARIABLE, told)

    def _set_site(self, typed: str) -> None:
        disk.write(self._site_file, site_address(typed).encode() if typed.strip() else b"")

    def _choices(self) -> object:
        """A link is shown only while all that it was made from still holds."""
        return (self._site(), self._offer, self.fight.scenario, self._picker.share(self.fight.scenario))

    def _link(self) -> Link:
        scenario = self.fight.scenario
        if self._offer == Offer.WHOLE:
            return Link(LinkKind.SCENARIO, scenario)
        self.fight.playable()
        share = self._picker.share(scenario)
        people = [who for who in scenario.combatants if share.includes(who)]
        if not people:
            raise Mistake("nobody is given out", "Tick a side.")
        if self._offer == Offer.CHARACTER:
            if len(people) > 1:
                raise Mistake("drills are for one character", "Choose theirs under Whom.")
            return Link(LinkKind.CHARACTER, given_out(scenario, replace(share, plans=False, events=False)))
        if self._offer == Offer.EXERCISE and not (share.plans and any(who.plan for who in people)):
            raise Mistake("an exercise asks about plans", "Tick “With their plans”, and give out someone who has one.")
        kind = LinkKind.EXERCISE if self._offer == Offer.EXERCISE else LinkKind.SCENARIO
        return Link(kind, given_out(scenario, share))

    def _make(self) -> None:
        if not self._site():
            raise Mistake("a link needs a site to open in", "Enter the site’s address above.")
        link = self._link()
        self._made = (self._choices(), link, write_link(self._site(), link))
        self.focus_on("Copy the link")

    def draw(self, ui: Controls) -> Markup:
        note = "Where Rulescore has been published with “rulescore site”. Your links open there."
        site = ui.field("The site’s address", self._site(), self._set_site, placeholder="https://", note=note)
        offers = [(offer.value, offer) for offer in Offer]
        whole = self._offer == Offer.WHOLE
        made = self._made if self._made and self._made[0] == self._choices() else None
        return stack(
            None if SITE_VARIABLE in os.environ else site,
            para(f"From the open scenario: {self.fight.scenario.title or 'Untitled'}"),
            ui.toggles("What to send", offers, self._offer, partial(setattr, self, "_offer")),
            markup.notice(PURPOSES[self._offer]) if whole else para(PURPOSES[self._offer]),
            None if whole else self._picker.draw(ui, self.fight.scenario),
            self._shown(*made[1:]) if made else row(ui.button("Make the link", self._make, primary=True)),
            css="rs-card",
        )

    def _shown(self, link: Link, text: str) -> Markup:
        box = tag("input", readonly=True, value=text, aria_label="The link", css="rs-grow", onfocus="this.select()")
        copy = tag("button", "Copy the link", type="button", css="rs-primary", onclick=COPY)
        trial = tag("a", "See what they will see", href=text, target="_blank", rel="noreferrer")
        names = ", ".join(who.name for who in link.scenario.combatants if not is_stand_in(who))
        too_long = f"At {len(text):,} characters, it is too long for some chat apps: send it by email."
        words = tag("p", f"It holds {names or 'nobody'}. ", trial)
        return stack(row(box, copy), words, para(too_long) if len(text) > CHAT_LIMIT else None)


class _Keep(View):
    """Only these buttons let a link's scenario into the visitor's campaign."""

    def __init__(self, sent: Live, own: OpenScenario) -> None:
        self._sent, self._own = sent, own
        self._added = ""
        super().__init__(own)

    def _add(self) -> None:
        self._added = self._own.library.add(self._sent.scenario).stem
        self._own.announce()

    def _open(self) -> None:
        self._own.open(self._sent.scenario)

    def draw(self, ui: Controls) -> Markup:
        scenario = self._sent.scenario
        opened = self._own.scenario == self._own.with_acts(scenario)
        add = ui.button("Add to my library", None if self._added else self._add, primary=True)
        return stack(
            heading(scenario.title or "A scenario"),
            para(scenario.notes) if scenario.notes else None,
            row(add, ui.button("Make it my open scenario", None if opened else self._open)),
            para(f"It is in your library as “{self._added}”.") if self._added else None,
            tag("p", "It is open on the ", tag("a", "Workbench", href="#workbench"), ".") if opened else None,
        )


class Received(Deck):
    """What the link in the address carries, on a scratch copy."""

    def __init__(self, own: OpenScenario) -> None:
        super().__init__()
        self._own = own
        address.observe(lambda _: self._follow(), "payload")
        self._follow()

    def _follow(self) -> None:
        self.show(address.payload, self._unpacked)

    def _unpacked(self) -> ipywidgets.Widget:
        from .learn import Drills, Exercises

        if not address.payload:
            return Html(para("This address carries nothing. If it came from a link, the link has been cut off."))
        try:
            link = read_link(address.payload)
            sent = Live(link.scenario)
            if link.kind == LinkKind.SCENARIO:
                return Stack(_Keep(sent, self._own), Mistakes(sent), Headline(sent), TimelineChart(sent), Account(sent))
            sent.playable()
            if all(map(is_stand_in, link.scenario.combatants)):
                raise Mistake("there is nobody in it", "Ask for the link again.", place="The link")
            if link.kind == LinkKind.EXERCISE:
                return Exercises(scenario=link.scenario)
            return Drills(character=link.scenario)
        except ScenarioError as error:
            return Html(markup.notice("This link cannot be opened. Your own work is as it was.", error.problems))


class CampaignFile(View):
    """Downloads the whole campaign as one file, and opens such a file."""

    def __init__(self, fight: OpenScenario) -> None:
        self.fight = fight
        super().__init__(fight)

    def _download(self) -> None:
        data = archive.pack(self.fight)
        self.download(f"Rulescore campaign {date.today()}.zip", data)
        if len(data) > UPLOAD_MEGABYTES * disk.MEGABYTE:
            self.say(
                f"It is past {UPLOAD_MEGABYTES} MB, so to open it, unzip it and give that folder to “rulescore app”."
            )

    def _look_into(self, data: bytes, name: str) -> None:
        delivery = archive.look_into(data, name, self.fight.folder)
        if not delivery.different:
            self._take_in(delivery, replacing=True)
            return
        answers: dict[str, Callable[[], object]] = {
            "Use the file’s": partial(self._take_in, delivery, replacing=True),
            "Keep mine, and add the rest": partial(self._take_in, delivery, replacing=False),
            "Cancel": lambda: None,
        }
        names = [FILES_IN_WORDS.get(name, name) for name in delivery.different]
        self.say(
            Notice("The file has other versions of these. If you use them, yours are kept as copies.", names, answers)
        )

    def _take_in(self, delivery: archive.Delivery, replacing: bool) -> None:
        archive.take_in(delivery, self.fight, replacing)
        told = self.fight.take_notice()
        remarks = [told.words] if told else []
        if aside := delivery.set_aside:
            remarks.append(f"Notebooks and other files that could run are set aside as text: {', '.join(aside[:5])}.")
        self.say(Notice("The campaign is open, and its encounters are in your library.", remarks))

    def _put_back(self, copy: Path) -> None:
        self._take_in(archive.look_into(copy.read_bytes(), copy.name, self.fight.folder), replacing=True)

    def draw(self, ui: Controls) -> Markup:
        def copy_row(_: int, copy: Path) -> list[object]:
            put_back = ui.button("Put back", partial(self._put_back, copy), name=f"Put back {copy.stem}")
            return [f"What was replaced on {copy.stem}", put_back]

        place = "in this browser, on this device" if SITE_VARIABLE in os.environ else f"in {self.fight.folder}"
        copies = archive.replaced_copies(self.fight.folder)
        return stack(
            para(f"Your work is kept {place}."),
            row(
                ui.button("Download my campaign", self._download, primary=True),
                ui.upload("Open a downloaded campaign", ".zip", self._look_into),
            ),
            ui.grid("copies", copies, copy_row) if copies else None,
            css="rs-card",
        )
