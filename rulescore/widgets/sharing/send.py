"""Making a link to the site."""

import os
from dataclasses import replace
from enum import StrEnum
from functools import partial

from markupsafe import Markup

from rulescore.campaign.folder import SITE_ADDRESS
from rulescore.campaign.open_scenario import OpenScenario
from rulescore.core.files import disk
from rulescore.core.model.problems import Mistake
from rulescore.core.views.markup import notice, para, tag
from rulescore.handouts.links import Link, LinkKind, site_address, write_link
from rulescore.handouts.players_copy import given_out, is_stand_in
from rulescore.learn.exercises import exercises
from rulescore.widgets.kit.controls import Controls, row, same, stack
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.prep.share_picker import chosen_share, share_picker

SITE_VARIABLE = "RULESCORE_SITE"  # set only in the browser, to the site's own address
CHAT_LIMIT = 2000
# A browser allows copying only within the click itself, so this cannot go by way of Python.
COPY = (
    "this.parentNode.querySelector('input').select();"
    "this.textContent = document.execCommand('copy') ? 'Copied' : 'Copy it by hand'"
)


class Sending(StrEnum):
    SCENARIO = "Players’ scenario"
    EXERCISE = "Exercise"
    CHARACTER = "Character for drills"
    WHOLE = "Everything, for a GM"


PURPOSES = {
    Sending.SCENARIO: "They see how their part plays out, and can keep a copy to change.",
    Sending.EXERCISE: "They are asked to work out their part, and are then shown the answers.",
    Sending.CHARACTER: "One player practises with their own character’s numbers.",
    Sending.WHOLE: "Not for players: it holds every side, those who are hidden, your notes and your variants.",
}


class SendLink(FightView):
    """Makes a link to the site that carries the scenario, or the players' part of it."""

    fight: OpenScenario
    _offer = Sending.SCENARIO
    _made: tuple[object, Markup] | None = None

    def _site(self) -> str:
        path = self.fight.folder / SITE_ADDRESS
        told = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        return os.environ.get(SITE_VARIABLE, told)

    def _set_site(self, typed: str) -> None:
        disk.write(self.fight.folder / SITE_ADDRESS, site_address(typed).encode() if typed.strip() else b"")

    def _choices(self) -> object:
        """A link is shown only while all that it was made from still holds."""
        return (self._site(), self._offer, self.fight.scenario, chosen_share(self.fight.scenario))

    def _link(self) -> Link:
        scenario = self.fight.scenario
        if self._offer == Sending.WHOLE:
            return Link(LinkKind.SCENARIO, scenario)
        self.fight.playable()
        share = chosen_share(scenario)
        people = share.members(scenario)
        if not people:
            raise Mistake("nobody is given out", "Tick a side.")
        if self._offer == Sending.CHARACTER:
            if len(people) > 1:
                raise Mistake("drills are for one character", "Choose theirs under Whom.")
            return Link(LinkKind.CHARACTER, given_out(scenario, replace(share, plans=False, events=False)))
        given = given_out(scenario, share)
        if self._offer == Sending.EXERCISE and not exercises(given):
            why = "there would be no questions: no step given out can be timed from what the players are given"
            raise Mistake(why, "Tick “With their plans” and “With their times”, and give out whoever they wait for.")
        return Link(LinkKind.EXERCISE if self._offer == Sending.EXERCISE else LinkKind.SCENARIO, given)

    def _make(self) -> None:
        if not self._site():
            raise Mistake("a link needs a site to open in", "Enter the site’s address above.")
        link = self._link()
        self._made = self._choices(), self._shown(link, write_link(self._site(), link))
        self.focus_on("Copy the link")

    def draw(self, ui: Controls) -> Markup:
        note = "Where Rulescore has been published with “rulescore site”. Your links open there."
        site = ui.field("The site’s address", self._site(), self._set_site, placeholder="https://", note=note)
        whole = self._offer == Sending.WHOLE
        made = self._made[1] if self._made and self._made[0] == self._choices() else None
        return stack(
            None if SITE_VARIABLE in os.environ else site,
            para(f"From the open scenario: {self.fight.scenario.title or 'Untitled'}"),
            ui.toggles("What to send", same(Sending), self._offer, partial(setattr, self, "_offer")),
            notice(PURPOSES[self._offer]) if whole else para(PURPOSES[self._offer]),
            None if whole else share_picker(ui, self.fight.scenario),
            made or row(ui.button("Make the link", self._make, primary=True)),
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
