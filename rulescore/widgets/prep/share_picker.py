"""Choosing what the players are given."""

import json
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from markupsafe import Markup

from rulescore.campaign.folder import STATE, find_folder
from rulescore.core.files import disk
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import listing
from rulescore.core.rules.simulate import simulate
from rulescore.core.views import markup
from rulescore.handouts.players_copy import Share, given_out, mistimed, names_the_hidden, own_words, sides_of
from rulescore.widgets.kit.controls import Controls, row, stack

CHOICE = f"{STATE}/given-out.json"
OWN_WORDS = "Marks are kept back and, while anyone is hidden, so are words of your own. Tick any that may go out:"
TICKS = {"plans": "With their plans", "times": "With their times", "events": "With events yet to happen"}


def _occasion(scenario: Scenario) -> list[str]:
    return [scenario.title, *sides_of(scenario)]


def chosen_share(scenario: Scenario) -> Share:
    """Whom to give out holds until it is changed, since the default may be the enemy. The rest may lapse."""
    try:
        saved = json.loads((find_folder() / CHOICE).read_bytes())
        lists = {key: tuple(saved["share"][key]) for key in ("sides", "only", "words")}
        chosen = Share(**saved["share"] | lists)
        lapsed = saved["occasion"] != _occasion(scenario)
    except FileNotFoundError:
        return Share.default(scenario)
    except (OSError, ValueError, LookupError, TypeError):
        return Share(sides=())
    return Share(chosen.sides, plans=chosen.plans, only=chosen.only) if lapsed else chosen


def share_picker(ui: Controls, scenario: Scenario) -> Markup:
    """The choice is the campaign's: it holds on every page."""
    share = chosen_share(scenario)

    def choose(field: str, value: Any, among: Share = share) -> None:
        saved = {"share": asdict(replace(among, **{field: value})), "occasion": _occasion(scenario)}
        disk.write(find_folder() / CHOICE, json.dumps(saved).encode())

    def tick(field: str, item: str, label: str, among: Share) -> Markup:
        chosen = getattr(share, field)
        changed = tuple(each for each in chosen if each != item)
        return ui.checkbox(label, item in chosen, lambda on: choose(field, (*changed, item) if on else changed, among))

    whole_sides = replace(share, only=())
    sides = [
        tick("sides", side, f"Give out {side or 'those with no side'}", whole_sides) for side in sides_of(scenario)
    ]
    wording = [tick("words", words, f"“{words}”", share) for words in own_words(scenario, share)]
    ticks = TICKS.copy()
    if len({who.side or who.name for who in share.members(scenario)}) > 1:
        ticks["enemies"] = "With who is whose enemy"
    parts = [ui.checkbox(label, getattr(share, field), partial(choose, field)) for field, label in ticks.items()]
    whom = [("All of them", ()), *((who.name, (who.name,)) for who in whole_sides.members(scenario))]
    if share.only not in dict(whom).values():
        whom.append(("Choose…", share.only))
    cautions = _cautions(scenario, share)
    return stack(
        row(*sides, css="rs-ticks-row"),
        row(*parts, css="rs-ticks-row"),
        row(
            ui.select("Whom", whom, share.only, partial(choose, "only")),
            ui.field("A title for them to see", share.title, partial(choose, "title"), placeholder="None"),
            css="rs-fields",
        ),
        markup.para(OWN_WORDS) + row(*wording, css="rs-ticks-row") if wording else None,
        markup.notice("Before you give it out:", cautions, markup.Tone.PLAIN) if cautions else None,
    )


def _cautions(scenario: Scenario, share: Share) -> list[str]:
    try:
        given, whole = simulate(given_out(scenario, share)), simulate(scenario)
    except ScenarioError:
        return []
    cautions = [
        f"{who.name}’s “{step.text}” names someone hidden, so it and the steps after it are left out."
        for who in share.members(scenario)
        for step in scenario.steps_of(who.name)
        if share.plans and names_the_hidden(scenario, step)
    ]
    if share.times and (untimed := [lane.name for lane in given.lanes if lane.who.notes]):
        cautions.append(f"Steps that hang on what is kept back are listed with no time, for {listing(untimed)}.")
    for step in mistimed(given, whole):
        cautions.append(
            f"What is kept back changes {step.combatant}’s “{step.text}”, so their time for it is not yours."
        )
    return cautions
