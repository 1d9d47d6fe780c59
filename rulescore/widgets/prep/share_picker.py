"""Choosing what the players are given."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from markupsafe import Markup

from rulescore.campaign.folder import STATE, find_folder
from rulescore.core.files import disk
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import listing
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.views import markup
from rulescore.handouts.players_copy import Share, given_out, mistimed, names_the_hidden, own_words, sides_of
from rulescore.widgets.kit.controls import Controls, row, stack

CHOICE = f"{STATE}/given-out.json"  # the file, in the campaign's folder, that holds the GM's choice
OWN_WORDS = "These words of yours could give a secret away. Tick those that the players may see:"
TICKS = {"plans": "With their plans", "times": "With their times", "events": "With events yet to happen"}


def _encounter_key(scenario: Scenario) -> list[str]:
    """The title and the sides, which identify the encounter that a saved choice was made for."""
    return [scenario.title, *sides_of(scenario)]


def chosen_share(scenario: Scenario) -> Share:
    """What the GM has chosen to give out, as saved in the campaign. If that cannot be read, it is nobody.

    If it was saved for another encounter, only `sides`, `only` and `plans` carry over, and the rest are reset.
    The sides are not reset because the default, the first side, may be the players' enemy.
    """
    try:
        saved = json.loads((find_folder() / CHOICE).read_bytes())
        # JSON gives lists where a Share holds tuples.
        lists = {key: tuple(saved["share"][key]) for key in ("sides", "only", "words")}
        chosen = Share(**saved["share"] | lists)
        if saved["occasion"] == _encounter_key(scenario):
            return chosen
    except FileNotFoundError:
        return Share.default(scenario)
    except (OSError, ValueError, LookupError, TypeError):
        return Share(sides=())
    return Share(chosen.sides, plans=chosen.plans, only=chosen.only)


def share_picker(ui: Controls, scenario: Scenario) -> Markup:
    """The controls for choosing what to give out. The choice is the campaign's, so it holds on every page."""
    share = chosen_share(scenario)

    def choose(field: str, value: Any) -> None:
        chosen = replace(share, **{field: value})
        if field == "sides":
            chosen = replace(chosen, only=())
        saved = {"share": asdict(chosen), "occasion": _encounter_key(scenario)}
        disk.write(find_folder() / CHOICE, json.dumps(saved).encode())

    def tick(field: str, item: str, label: str) -> Markup:
        """A checkbox for whether one of the share's lists holds this item."""
        items = getattr(share, field)
        others = tuple(other for other in items if other != item)
        return ui.checkbox(label, item in items, lambda on: choose(field, (*others, item) if on else others))

    sides = [tick("sides", side, f"Give out {side or 'those with no side'}") for side in sides_of(scenario)]
    labels = TICKS.copy()
    if len({who.side or who.name for who in share.members(scenario)}) > 1:
        labels["enemies"] = "With who is whose enemy"
    ticks = [ui.checkbox(label, getattr(share, field), partial(choose, field)) for field, label in labels.items()]
    whom: list[tuple[str, tuple[str, ...]]] = [("All of them", ())]
    whom += [(who.name, (who.name,)) for who in Share(share.sides).members(scenario)]
    # The saved names are not among the options, so show a placeholder for them.
    if share.only not in dict(whom).values():
        whom.append(("Choose…", share.only))
    parts = [
        row(*sides, css="rs-ticks-row"),
        row(*ticks, css="rs-ticks-row"),
        row(
            ui.select("Whom", whom, share.only, partial(choose, "only")),
            ui.field("A title for them to see", share.title, partial(choose, "title"), placeholder="None"),
            css="rs-fields",
        ),
    ]
    wording = [tick("words", words, f"“{words}”") for words in own_words(scenario, share)]
    if wording:
        parts.append(markup.para(OWN_WORDS) + row(*wording, css="rs-ticks-row"))
    cautions = list(_cautions(scenario, share))
    if cautions:
        parts.append(markup.notice("Before you give it out:", cautions, markup.Tone.PLAIN))
    return stack(*parts)


def _cautions(scenario: Scenario, share: Share) -> Iterator[str]:
    """Sentences on where the players' copy will differ from the GM's fight."""
    try:
        given = timeline_of(given_out(scenario, share))
        whole = timeline_of(scenario)
    except ScenarioError:
        return
    for who in share.members(scenario):
        for step in scenario.steps_of(who.name):
            if share.plans and names_the_hidden(scenario, step):
                yield f"{who.name}’s “{step.text}” names someone hidden, so it and the steps after it are left out."
    # In the players' copy, someone's notes hold only their untimed steps.
    untimed = [lane.name for lane in given.lanes if lane.who.notes]
    if share.times and untimed:
        yield f"For {listing(untimed)}, steps that depend on a secret are listed without times."
    for wrong in mistimed(given, whole):
        yield f"A secret changes when {wrong.combatant} does “{wrong.text}”, so the players’ time would be wrong."
