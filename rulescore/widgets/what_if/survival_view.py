"""The widget that asks who is left standing."""

from functools import partial

from markupsafe import Markup

from rulescore.core.model.words import seconds
from rulescore.core.rules.outcomes import Ending, Outcomes, estimates
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.views.markup import heading, para, quiet, tag
from rulescore.core.views.timeline_chart import timeline_chart
from rulescore.what_if import moments, survival
from rulescore.what_if.answer_charts import up_chart
from rulescore.widgets.kit.controls import Controls, stack
from rulescore.widgets.kit.jobs import Pace
from rulescore.widgets.what_if.question_view import QuestionView, headline

UNTIL = "Until"


class LeftStanding(QuestionView):
    """Each one's chance of being up as time passes, and the likeliest ways that it goes."""

    question = "Once every shot has been rolled, who is still up?"
    pace = Pace(at_once=0.15, report=0.8)
    _opened: Ending | None = None  # the ending whose timeline is shown

    def ask(self, ui: Controls, timeline: Timeline) -> Markup:
        until = self.choice(UNTIL) or ""
        examples = f"6 s, end of {timeline.system.turn} 3, {timeline.lanes[0].name} step 1"
        note = f"To stop before the end, give a time or a step: {examples}."
        return ui.field(UNTIL, until, self._set_until, placeholder="the end", note=note)

    def _set_until(self, text: str) -> None:
        if text.strip():
            moments.find_moment(self.fight.scenario, text)  # raises if there is no such moment
        self.pick(UNTIL, text.strip())

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        scenario = timeline.scenario
        job = self.job
        text = self.choice(UNTIL)
        until = moments.find_moment(scenario, text) if text else None
        outcomes = job.follow((scenario, until), partial(estimates, scenario, until))
        if outcomes is None:
            return job.progress(ui, 0, "0 fights")
        shown = job.progress(ui, outcomes.progress, f"{outcomes.runs:,} fights")
        if not outcomes.worth_showing:
            return shown
        words = survival.still_up(outcomes)
        if until:
            when = seconds(until.seconds) if until.by_the_clock else text
            words = f"Until {when}: {words}"
        shown += headline(words)
        if fates := survival.other_fates(outcomes):
            shown += para(fates)
        shown += quiet(survival.basis(outcomes)) + ui.chart(up_chart(outcomes, self.width), words)
        if job.running:
            return shown  # while sampling goes on, the endings' buttons would keep changing order
        return shown + self._ways(ui, outcomes)

    def _ways(self, ui: Controls, outcomes: Outcomes) -> Markup:
        """A button for each of the likeliest endings, and a timeline of the one that was clicked."""
        ways = outcomes.ways()
        opened = self._opened
        buttons = []
        for way in ways:
            label = f"{survival.how_often(way.chance)}: {survival.way_words(outcomes, way)}"
            buttons.append(ui.button(label, partial(self._open, way), pressed=way == opened))
        shown = heading("The likeliest ways that it goes") + stack(*buttons, css="rs-ways")
        if opened not in ways:
            return shown + quiet("Click one to see its timeline.")
        way = ways[ways.index(opened)]  # `opened` may date from before an edit, so take its current equal
        timeline = timeline_of(survival.going_that_way(outcomes.scenario, way))
        words = f"{survival.way_words(outcomes, way)}. Here is one such fight."
        chart = ui.chart(timeline_chart(timeline, self.width), words)
        return shown + tag("div", para(words), chart, css="rs-opened")

    def _open(self, way: Ending) -> None:
        self._opened = way
        self.bring_into_view(".rs-opened")
