"""The Race and Break-even widgets."""

from markupsafe import Markup

from rulescore.core.model.words import count, number
from rulescore.core.rules.results.timeline import Fired, Timeline
from rulescore.core.views import telling
from rulescore.core.views.markup import notes, para, quiet, scrolling, table, tag
from rulescore.core.views.sentences import shot_words
from rulescore.what_if import break_even, races
from rulescore.what_if.answer_charts import break_even_chart, race_chart
from rulescore.what_if.break_even import Search
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.what_if.question_view import RaceQuestion, headline

MOST_CHARTED = 12  # numbers in the break-even chart


class Race(RaceQuestion):
    """Which of two moments comes first, and by how much?"""

    question = "Which comes first, and by how much?"

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        race = races.run_race(timeline, *self.points(timeline))
        words = races.answer(race)
        shown = headline(words) + ui.chart(race_chart(race, self.width), words)
        for reached in race.placed:
            step = reached.step
            if step and reached.fired and len(step.shots) > 1:
                shown += _one_shot(timeline, reached.fired)
            elif step:
                shown += telling.working_html(timeline, [step])
        return shown


def _one_shot(timeline: Timeline, shot: Fired) -> Markup:
    """The working of one shot of a step that fires several. The step's own working covers only its last shot."""
    words = tag("h3", str(shot.name)) + para(shot_words(timeline, shot))
    if shot.odds:
        words += notes(shot.odds.working)
    return words


class BreakEven(RaceQuestion):
    """What is the smallest change in one number that flips a race?"""

    question = "What is the smallest change in one number that flips this race?"

    def answer(self, ui: Controls, timeline: Timeline) -> Markup:
        scenario = timeline.scenario
        job = self.job
        points = self.points(timeline)
        search = job.follow((scenario, points), lambda: Search(scenario, points).run())
        assert search  # a search yields itself before it does any work
        total = len(search.numbers)
        shown = job.progress(ui, search.tried / max(total, 1), f"{search.tried} of {count(total, 'number')}")
        words = break_even.answer(search)
        shown += headline(words)
        if search.flips and not job.running:
            shown += ui.chart(break_even_chart(search.flips[:MOST_CHARTED], search.verdicts, self.width), words)
            shown += _flips_table(search)
        shown += para(f"As it stands: {races.answer(search.race)}")
        without_effect = search.tried - len(search.flips)
        if without_effect:
            shown += quiet(f"{count(without_effect, 'other number')} did not flip it, as far as we tried.")
        return shown


def _flips_table(search: Search) -> Markup:
    rows = []
    for flip in search.flips:
        ranges = [break_even.ranges(flip, winner) for winner in races.WINS]
        rows.append([flip.number.title, number(flip.number.value), number(flip.nearest.value), *ranges])
    header = ["Number", "Now", "Flips at", *(search.verdicts[winner] for winner in races.WINS)]
    return scrolling("The numbers that flip the race", table(header, rows))
