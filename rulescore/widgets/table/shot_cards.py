"""The shots of one instant, and the GM's ways of giving each its result."""

from collections.abc import Sequence
from functools import partial
from random import Random

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import PlayedShot
from rulescore.core.model.words import capitalised
from rulescore.core.notation import quantities
from rulescore.core.rules.facts import as_fact
from rulescore.core.rules.results.snapshot import snapshot_of
from rulescore.core.rules.results.timeline import Fired, Timeline
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.core.views.sentences import shot_facts
from rulescore.widgets.kit.controls import Controls, row, stack
from rulescore.widgets.table.overrules import note_field, wound_fields

FACES = 100  # percentile dice, read as 00 to 99
RESULT_WORDS = {None: "", Roll.MISS: "A miss.", Roll.HIT: "A hit.", Roll.DOWN: "A hit!"}


class ShotCards:
    """A card for each shot. Its result can be tapped, worked out from a typed roll, or rolled here.

    With `dice_only`, as for a player, there is nothing to tap.
    """

    def __init__(self, fight: Live, dice_only: bool = False) -> None:
        self._fight = fight
        self._dice_only = dice_only
        self.dice = Random()
        self._rolls: dict[PlayedShot, int] = {}  # the numbers rolled, for display: only results are saved

    def _record(self, rolls: Sequence[tuple[Fired, int]], dice: Random | None = None) -> None:
        """Give each shot the result of its roll. With `dice`, whether a hit puts its target down is rolled too."""
        timeline = self._fight.playable()
        rolled = {}
        for shot, roll in rolls:
            rolled[shot.name] = timeline.result_of(shot, roll, dice)
            self._rolls[as_fact(shot._replace(result=rolled[shot.name]))] = roll
        self._fight.record(rolled)

    def _tap(self, shot: Fired, result: Roll | None) -> None:
        if result != shot.result:
            roll = self._rolls.pop(as_fact(shot), None)
            if result and roll is not None:
                self._rolls[as_fact(shot._replace(result=result))] = roll
            self._fight.record({shot.name: result})

    def _enter_roll(self, shot: Fired, text: str) -> None:
        if text.strip():
            self._record([(shot, quantities.whole(text, 0, FACES - 1, "a roll"))])

    def _roll(self, shots: Sequence[Fired]) -> None:
        self._record([(shot, self.dice.randrange(FACES)) for shot in shots], self.dice)

    def draw(self, ui: Controls, timeline: Timeline, shots: Sequence[Fired]) -> Markup:
        # Cards are keyed by the shot's name, which is unique and does not change with its result.
        cards = [ui.about(str(shot.name), partial(self._card, ui, timeline, shot)) for shot in shots]
        waiting: dict[str, list[Fired]] = {}
        for shot in shots:
            if shot.needs_roll:
                waiting.setdefault(timeline.world_at(shot.at).side_of(shot.shooter), []).append(shot)
        sides = (self._for_a_side(ui, side or "the rest", group) for side, group in waiting.items() if len(group) > 1)
        return stack(*cards, *sides)

    def _for_a_side(self, ui: Controls, side: str, shots: list[Fired]) -> Markup:
        """Buttons that settle several of a side's shots at once."""
        roll = partial(self._roll, shots) if all(shot.odds for shot in shots) else None
        miss = partial(self._fight.record, {shot.name: Roll.MISS for shot in shots})
        return row(
            ui.button(f"Roll for {side}", roll),
            ui.button(f"{capitalised(side)} all miss", miss),
        )

    def _card(self, ui: Controls, timeline: Timeline, shot: Fired) -> Markup:
        title = tag("b", f"{shot.shooter} → {shot.target}")
        facts = ", ".join(shot_facts(timeline, shot))
        if shot.target_down:
            return tag("div", title, tag("small", f"{shot.target} is already down."), css="rs-shot")
        if shot.odds:
            needed = "cannot hit"
            if shot.odds.roll is not None:
                needed = f"roll {shot.odds.roll:02} or under"
            why = markup.notes((*shot.odds.working, *shot.flags))
        else:
            needed = "your ruling"
            advice = shot.lacking.advice if shot.lacking else ""
            why = markup.para(advice) + markup.notes(shot.flags)
        working = tag("details", tag("summary", facts or "Working"), why)
        if self._dice_only:
            dice = row(self._dice(ui, timeline, shot), RESULT_WORDS[shot.result], css="rs-results rs-middle")
            return tag("div", row(title, needed), working, dice, css="rs-shot")
        taps = []
        for result in Roll:
            label = result.capitalize()
            tap = partial(self._tap, shot, result)
            taps.append(ui.button(label, tap, name=f"{label}: {shot.name}", pressed=result == shot.result))
        clear = None
        if shot.result:
            clear = ui.button("Clear", partial(self._tap, shot, None), name=f"Clear: {shot.name}")
        head = row(title, tag("span", needed, css="rs-needed"), clear, css="rs-middle rs-shot-head")
        results = row(*taps, self._dice(ui, timeline, shot), css="rs-results")
        return tag("div", head, working, results, self._wound(ui, timeline, shot), css="rs-shot")

    def _wound(self, ui: Controls, timeline: Timeline, shot: Fired) -> Markup | None:
        """The fields for what a hit does to its target. An earlier hit has none: a wound counts from the clock."""
        if shot.result != Roll.HIT or shot.at != timeline.scenario.now:
            return None
        target = snapshot_of(timeline, timeline.lane(shot.target), shot.at)
        fields = wound_fields(ui, self._fight, [target]) + note_field(ui, self._fight, shot.target)
        return tag("div", tag("b", f"{shot.target}’s wound"), fields, css="rs-wound")

    def _dice(self, ui: Controls, timeline: Timeline, shot: Fired) -> Markup | None:
        """The box for a roll and the button that rolls, for a shot whose odds are known."""
        if shot.odds is None:
            return None
        roll = self._rolls.get(as_fact(shot))
        shown = "" if roll is None else f"{roll:02}"
        take = partial(self._enter_roll, shot)
        box = ui.field("Roll", shown, take, name=f"The roll for {shot.name}", placeholder="00–99", numeric=True)
        # Roll is disabled once there is a result, so that it cannot overwrite a roll that was just typed.
        throw = None if shot.result else partial(self._roll, [shot])
        controls = box + ui.button("Roll", throw, name=f"Roll: {shot.name}")
        falls = timeline.world_at(shot.at).combatant(shot.target).falls
        if shot.result == Roll.HIT and 0 < falls < 1:
            controls += tag("small", f"{float(falls):.0%} of hits put {shot.target} down. Tap Down if this one does.")
        return controls
