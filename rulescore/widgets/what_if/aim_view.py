"""The widget that asks: aim or shoot?"""

from fractions import Fraction

from markupsafe import Markup

from rulescore.core.live.live import Live
from rulescore.core.model.problems import Mistake, ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import count
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views.markup import heading, notes, para, quiet
from rulescore.core.views.sentences import outcome, shot_words
from rulescore.what_if import aiming, best_aim, survival
from rulescore.what_if.answer_charts import aim_chart, chances_chart
from rulescore.what_if.moments import find_raced_moment, is_to_come
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.what_if.question_view import QuestionView, all_outcomes, headline

SHOT = "The shot"


class AimOrShoot(QuestionView):
    """One long aim, or several short ones?"""

    question = "One long aim, or several short ones?"
    _cached_study: aiming.Study
    _studied: tuple[Scenario, str] | None = None  # the scenario and the shot that `_cached_study` is for
    _actions: int | None = None  # the Actions available, once the user has set it

    def __init__(self, fight: Live, shot: str | None = None) -> None:
        if shot is not None:
            point = find_raced_moment(fight.scenario, shot)
            self.remember(SHOT, f"{point.who} step {point.step}", fight.scenario)
        super().__init__(fight)

    def _shots(self, timeline: Timeline) -> dict[str, str]:
        """The menu of shot steps that are not yet over, as {"Crowe step 2": its label}.

        Steps with a future shot whose odds are known come first.
        """
        steps = [step for step in timeline.steps if step.source.fires and is_to_come(timeline, step)]
        steps.sort(key=lambda step: not any(shot.odds for shot in timeline.to_come(step.shots)))
        shots = {}
        for step in steps:
            name = f"{step.combatant} step {step.step}"
            shots[name] = f"{name}: {step.text}"
        return shots

    def _shot(self, timeline: Timeline) -> str:
        """The name of the chosen shot step, or else of the first, or "" if there is none."""
        shots = self._shots(timeline)
        return self.picked(SHOT, shots, next(iter(shots), ""))

    def _study(self, timeline: Timeline) -> aiming.Study:
        """The study of the chosen shot. It takes dozens of runs, so is cached until the scenario or shot changes."""
        scenario = timeline.scenario
        shot = self._shot(timeline)
        if not shot:
            raise Mistake("nobody in this scenario has a shot to take", "Add one in the Workbench.")
        if self._studied != (scenario, shot):
            self._cached_study = aiming.study(scenario, find_raced_moment(scenario, shot))
            self._studied = scenario, shot
            self._actions = None
        return self._cached_study

    def _set_time(self, actions: Fraction, _gesture: object) -> None:
        self._actions = int(actions)

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        asked = self.menu(ui, SHOT, self._shots(timeline), self._shot(timeline))
        try:
            study = self._study(timeline)
        except ScenarioError:
            return asked
        actions = study.available if self._actions is None else self._actions
        shown = count(actions, "Action")
        low = study.aims[0] - study.gathered
        high = study.aims[-1] - study.gathered
        return asked + ui.slider("Time available", self._set_time, value=actions, shown=shown, low=low, high=high)

    def _safest(self, ui: Controls, study: aiming.Study) -> Markup:
        """Which aim is likeliest to leave the shooter standing, in words and a chart."""
        outcomes = all_outcomes(ui, self.job, best_aim.for_each_aim(study), survival.ROUGH)
        if isinstance(outcomes, Markup):  # not ready: this is a progress bar or a message
            return outcomes
        who = study.planned.combatant
        words = best_aim.answer(study, outcomes)
        lines = {f"{name} is left standing": best_aim.chances(outcomes, name) for name in (who, study.target)}
        chart = chances_chart(lines, f"{who}’s Actions of aim", best_aim.best(study, outcomes))
        basis = survival.basis(*outcomes.values())
        if any(shot.result for shot in study.to_come):
            basis += " What was rolled for this shot is set aside."
        if study.shot.chance is not None:
            basis += " This shot’s chance is stated, so more aim only delays it."
        return headline(words) + ui.chart(chart, words) + quiet(basis)

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        study = self._study(timeline)
        words = aiming.answer(study, self._actions)
        if best_aim.under_fire(study):
            shown = self._safest(ui, study) + heading("If all that counts is hitting") + para(words)
        else:
            self.job.drop()
            shown = headline(words)
        shown += ui.chart(aim_chart(study, self.width), words)
        shown += quiet(aiming.against_a_mover(study) + aiming.LEFT_OUT)
        if not study.to_come:
            return shown + para(f"As planned: {outcome(timeline, study.planned)}")
        first = study.to_come[0]
        shown += para(f"As planned: {shot_words(timeline, first)}")
        if first.odds:
            shown += notes(first.odds.working)
        return shown
