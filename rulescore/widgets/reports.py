"""A live scenario's result in words and tables."""

from markupsafe import Markup

from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup, telling
from rulescore.core.views.sentences import going_on, last_word, range_words, when_fired
from rulescore.widgets.kit.bases import ResultView
from rulescore.widgets.kit.controls import Controls, same

MOST_SHOTS = 100
RESULTS = [("unrolled", None), *same(Roll)]


class Headline(ResultView):
    """One sentence on how the chosen combatant's plan turns out."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        name = self.chosen_in(timeline)
        if not name:
            return Markup()
        return markup.para(last_word(timeline, name), "rs-headline")


class Account(ResultView):
    """The fight in sentences, turn by turn."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        return markup.scrolling("Account", telling.account_html(timeline))


class Working(ResultView):
    """How each of the chosen combatant's steps came out as it did, rule by rule."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        name = self.chosen_in(timeline)
        steps = timeline.lane(name).steps if name else ()
        return markup.scrolling("Working", telling.working_html(timeline, steps))


class Shots(ResultView):
    """Each shot's range and chance, and its result if the dice have been rolled."""

    def _result(self, ui: Controls, name: ShotName, result: Roll | None) -> Markup:
        """The list that shows and sets a shot's result."""

        def record(roll: Roll | None) -> None:
            self.fight.record({name: roll})

        return ui.about(str(name), lambda: ui.select("Result", RESULTS, result, record, name=f"Result of {name}"))

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        opening = [shot for shot in timeline.shots if timeline.clock.turn_ending(shot.at) <= timeline.opening_turns]
        listed = opening[:MOST_SHOTS]
        rows = []
        for shot in listed:
            chance = ""
            if shot.odds:
                chance = f"{shot.odds.chance}%"
            elif shot.lacking:
                chance = shot.lacking.advice
            result = "target already down"
            if not shot.target_down:
                result = self._result(ui, shot.name, shot.result)
            distance = range_words(timeline, shot)
            rows.append((when_fired(timeline, shot), shot.shooter, shot.target, shot.aim, distance, chance, result))
        for name, unused in timeline.unused_results:
            rows.append(("never", str(name), "", None, "", "", self._result(ui, name, unused)))
        if not rows:
            return markup.quiet("Nobody fires.")
        table = markup.table(["When", "Who", "At whom", "Aim", "Range", "To hit", "Result"], rows)
        if len(listed) < len(timeline.shots):
            words = f"These are the first {len(listed)} of {len(timeline.shots)} shots. {going_on(timeline)}"
            table += markup.quiet(words)
        return markup.scrolling("Shots", table)


class Ledger(ResultView):
    """What each was granted, spent and lost in each turn."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        return markup.scrolling("Ledger", telling.ledger_html(timeline))
