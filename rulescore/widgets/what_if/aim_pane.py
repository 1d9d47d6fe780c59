"""Aim or shoot?"""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from ...rules.problems import Mistake
from ...rules.steps import Shot
from ...rules.words import count
from ...views import markup
from ...views.sentences import outcome
from ...views.whatif_charts import aim_chart
from ...whatif import aiming
from ...whatif.races import find_point
from ..browser import Slider
from ..controls import offer, reveal

if TYPE_CHECKING:
    from .page import WhatIf


class AimPane:
    def __init__(self, page: WhatIf) -> None:
        self._page = page
        ui = page.ui
        self._study: tuple[object, aiming.Study] | None = None
        self._actions: int | None = None
        self._shot, self._time = ui.dropdown("The shot", change=lambda _: ui.redraw(), css=""), ui.sliders()
        hint = "Odds need a gun skill and a weapon with aim figures (Workbench, Details), and a range in the step."
        self._needs = ui.hint(hint)
        self.box = ui.column(ui.hint("One long aim, or several short ones?"), self._shot, self._time, self._needs)

    def _set_time(self, actions: Fraction, _gesture: object) -> None:
        self._actions = int(actions)
        self._page.redraw()

    def draw(self) -> None:
        stage, timeline = self._page.stage, self._page.run
        scenario = timeline.scenario
        shots = sorted(
            (s for s in timeline.steps if isinstance(s.source.act, Shot)), key=lambda s: s.hit_chance is None
        )
        chosen = offer(self._shot, [(f"{s.combatant}: {s.text}", f"{s.combatant} step {s.step}") for s in shots])
        if self._study is None or self._study[0] != (scenario, chosen):
            self._study, self._actions = None, None
            self._time.show([])
            reveal(self._needs, True)
            if not chosen:
                raise Mistake("nobody in this scenario takes a shot", "Add one in the Workbench.")
            self._study = (scenario, chosen), aiming.study(scenario, find_point(scenario, chosen))
        study = self._study[1]
        reveal(self._needs, False)
        actions = study.available if self._actions is None else self._actions
        most = min(len(study.shots), max(aiming.USUAL_AIM, study.available + 2))
        self._time.show([Slider("time", "Time available", actions, count(actions, "Action"), 1, most, self._set_time)])
        working = [note for shot in study.planned.shots if shot.odds for note in shot.odds.working]
        detail = markup.para(aiming.against_a_mover(study, most) + aiming.LEFT_OUT, "rs-quiet") + markup.para(
            f"As planned: {outcome(timeline, study.planned)}"
        )
        stage.show(aiming.answer(study, actions), aim_chart(study, most), detail + markup.part("notes", working))
