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
CHAT_LIMIT = 2000  # characters
# JavaScript for the Copy button. A browser allows copying only during the click, so Python cannot do it.
COPY = (
    "this.parentNode.querySelector('input').select();"
    "this.textContent = document.execCommand('copy') ? 'Copied' : 'Copy it by hand'"
)


class Sending(StrEnum):
    """What a link can carry."""

    SCENARIO = "Players’ scenario"
    EXERCISE = "Exercise"
    CHARACTER = "Character for drills"
    WHOLE = "Everything, for a GM"


PURPOSES = {
    Sending.SCENARIO: "They see how their part plays out, and can keep a copy to change.",
    Sending.EXERCISE: "They are asked to work out their part, and are then shown the answers.",
    Sending.CHARACTER: "One player takes the lessons and drills with their own character.",
    Sending.WHOLE: "Not for players: it holds every side, those who are hidden, your notes and your variants.",
}


class SendLink(FightView):
    """Makes a link to the site that carries the scenario, or the players' part of it."""

    fight: OpenScenario
    _sending = Sending.SCENARIO
    _made = Markup()  # the last link, as it is shown
    _made_from: object = None  # what `_choices()` returned when that link was made

    def _site(self) -> str:
        """The address that links open in: the site's own, or else the one that the GM has given, if any."""
        if SITE_VARIABLE in os.environ:
            return os.environ[SITE_VARIABLE]
        path = self.fight.folder / SITE_ADDRESS
        if not path.is_file():
            return ""
        return path.read_text(encoding="utf-8", errors="replace")

    def _set_site(self, typed: str) -> None:
        address = site_address(typed) if typed.strip() else ""
        disk.write(self.fight.folder / SITE_ADDRESS, address.encode())

    def _choices(self) -> object:
        """Everything that a link depends on. A link stays on show only while this is unchanged."""
        return (self._site(), self._sending, self.fight.scenario, chosen_share(self.fight.scenario))

    def _link(self) -> Link:
        scenario = self.fight.scenario
        if self._sending == Sending.WHOLE:
            return Link(LinkKind.SCENARIO, scenario)
        self.fight.playable()  # refuses a scenario with mistakes
        share = chosen_share(scenario)
        people = share.members(scenario)
        if not people:
            raise Mistake("there is nobody to send", "Tick a side.")
        if self._sending == Sending.CHARACTER:
            if len(people) > 1:
                raise Mistake("drills are for one character", "Choose theirs under Whom.")
            return Link(LinkKind.CHARACTER, given_out(scenario, replace(share, plans=False, events=False)))
        given = given_out(scenario, share)
        if self._sending == Sending.SCENARIO:
            return Link(LinkKind.SCENARIO, given)
        if not exercises(given):
            why = "there would be no questions, since the players cannot work out the time of any step"
            raise Mistake(why, "Tick “With their plans” and “With their times”, and give out whoever they wait for.")
        return Link(LinkKind.EXERCISE, given)

    def _make(self) -> None:
        if not self._site():
            raise Mistake("a link needs a site to open in", "Enter the site’s address above.")
        self._made = self._link_box(self._link())
        self._made_from = self._choices()
        self.focus_on("Copy the link")

    def draw(self, ui: Controls) -> Markup:
        scenario = self.fight.scenario
        parts = []
        if SITE_VARIABLE not in os.environ:
            note = "The web address where your group opens Rulescore. Your links open there."
            parts.append(
                ui.field("The site’s address", self._site(), self._set_site, placeholder="https://", note=note)
            )
        parts += [
            para(f"From the open scenario: {scenario.title or 'Untitled'}"),
            ui.toggles("What to send", same(Sending), self._sending, partial(setattr, self, "_sending")),
        ]
        purpose = PURPOSES[self._sending]
        if self._sending == Sending.WHOLE:
            parts.append(notice(purpose))
        else:
            parts += [para(purpose), share_picker(ui, scenario)]
        if self._made_from == self._choices():
            parts.append(self._made)
        else:
            parts.append(row(ui.button("Make the link", self._make, primary=True)))
        return stack(*parts, css="rs-card")

    def _link_box(self, link: Link) -> Markup:
        """The link in a box to copy it from, and whom it holds."""
        text = write_link(self._site(), link)
        box = tag("input", readonly=True, value=text, aria_label="The link", css="rs-grow", onfocus="this.select()")
        copy = tag("button", "Copy the link", type="button", css="rs-primary", onclick=COPY)
        trial = tag("a", "See what they will see", href=text, target="_blank", rel="noreferrer")
        names = ", ".join(who.name for who in link.scenario.combatants if not is_stand_in(who))
        shown = row(box, copy) + tag("p", f"It holds {names or 'nobody'}. ", trial)
        if len(text) > CHAT_LIMIT:
            shown += para(f"At {len(text):,} characters, it is too long for some chat apps: send it by email.")
        return stack(shown)
