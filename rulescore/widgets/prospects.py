"""A short answer on who is likely to be left standing."""

from functools import partial

from markupsafe import Markup

from rulescore.core.model.problems import ScenarioError
from rulescore.core.rules.outcomes import estimates
from rulescore.core.views.markup import quiet, tag
from rulescore.what_if import survival
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.kit.jobs import BackgroundView, Pace


def _line(answer: str, in_full: str = "", opener: str = "") -> Markup:
    """The inside of a <details>: an answer that is always the same height, and more of it when opened."""
    return tag("summary", tag("b", answer), " ", tag("span", opener)) + quiet(in_full)


class Prospects(BackgroundView):
    """Who is likely to be left standing, from the clock if the fight is in play. It is empty until a shot has odds."""

    # It starts only in a lull, and each change drops its work, so that it never holds up a tap or a slider.
    pace = Pace(at_once=0, lull=0.4, slice=0.003, report=1)
    # Once shown, the line stays for as long as the roster is the same, so that the page does not jump.
    _shown_for: tuple[str, ...] | None = None
    _last = Markup()  # shown dimmed while there is no fresh answer

    def _fresh(self) -> Markup | None:
        """The line for the scenario as it is, or None while that is not known."""
        scenario = self.fight.scenario
        if self.fight.problems:
            self.job.drop()
            return None
        try:
            found = self.job.follow(scenario, partial(estimates, scenario))
        except ScenarioError as error:
            return _line("Who is left standing is not known yet.", str(error.problems[0]), "Why not?")
        if found is None or not found.worth_showing:
            return None
        words = survival.answer(found)
        if scenario.now:
            words = f"From here: {words}"
        return _line(words, survival.basis(found), "What this assumes")

    def draw(self, ui: Controls) -> Markup:
        timeline = self.fight.timeline
        already_shown = timeline is not None and timeline.scenario.names == self._shown_for
        if timeline is None or not (already_shown or any(shot.odds for shot in timeline.shots)):
            self.job.drop()
            return Markup()
        if not already_shown:
            self._shown_for = timeline.scenario.names
            self._last = _line("Working out who is left standing…")
        fresh = self._fresh()
        if fresh is None:
            return tag("details", self._last, css="rs-prospects rs-stale")
        self._last = fresh
        return tag("details", fresh, css="rs-prospects")
