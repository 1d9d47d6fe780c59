"""One line on who is likely to be left standing."""

from functools import partial

from markupsafe import Markup

from rulescore.core.model.problems import ScenarioError
from rulescore.core.rules.outcomes import estimates
from rulescore.core.views.markup import quiet, tag
from rulescore.what_if import survival
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.kit.jobs import BackgroundView, Pace


def _line(answer: str, assumed: str = "", in_full: str = "") -> Markup:
    """It is as tall whatever it says, until the user opens it."""
    return tag("summary", tag("b", answer), " ", tag("span", assumed), title=in_full) + quiet(in_full)


class Prospects(BackgroundView):
    """Shows nothing until a shot has a chance. In a fight in play, it is about the rest."""

    # It starts only in a lull, and each change drops its work, so that it never holds up a tap or a slider.
    pace = Pace(at_once=0, lull=0.4, slice=0.003, report=1)
    _cast: tuple[str, ...] | None = None  # it keeps its room for these people, even if their shots go
    _last = Markup()

    def _fresh(self) -> Markup | None:
        scenario = self.fight.scenario
        if self.fight.problems:
            self.job.drop()
            return None
        try:
            found = self.job.follow(scenario, partial(estimates, scenario))
        except ScenarioError as error:
            return _line("Left standing: not known yet.", "Why not?", str(error.problems[0]))
        if found is None or not found.worth_showing:
            return None
        assumed, in_full = survival.brief_assumption(scenario), f"{survival.answer(found)} {survival.basis(found)}"
        if scenario.now:
            assumed, in_full = f"from here, {assumed}", f"From here: {in_full}"
        return _line(survival.brief_answer(found), assumed, in_full)

    def draw(self, ui: Controls) -> Markup:
        timeline = self.fight.timeline
        if timeline and timeline.scenario.names != self._cast and any(shot.odds for shot in timeline.shots):
            self._cast, self._last = timeline.scenario.names, _line("Left standing:", "working it out…")
        if timeline is None or timeline.scenario.names != self._cast:
            self.job.drop()
            return Markup()
        fresh = self._fresh()
        self._last = fresh or self._last
        return tag("details", self._last, css="rs-prospects" if fresh else "rs-prospects rs-stale")
