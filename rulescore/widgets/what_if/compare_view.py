"""Forking a scenario into variants, and seeing what differs."""

from dataclasses import replace
from functools import partial
from typing import Any

from markupsafe import Markup

from rulescore.core.live.live import Live, Notice
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.views import markup
from rulescore.core.views.frame import before_the_clock
from rulescore.core.views.markup import quiet
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.what_if import compare, survival, variants
from rulescore.what_if.lens import Lens
from rulescore.widgets.combatants import Details
from rulescore.widgets.kit.controls import Controls, row, same
from rulescore.widgets.kit.jobs import BackgroundView, Pace
from rulescore.widgets.kit.layout import Columns, Deck, Tabs
from rulescore.widgets.kit.view import FightView
from rulescore.widgets.plan_editor import Events, Plan
from rulescore.widgets.what_if.question_view import all_outcomes, headline, unplayable


class Compare(Columns):
    """A scenario beside its variants. They are saved with it, and each change to one can be undone."""

    def __init__(self, fight: Live) -> None:
        editors = self.own(Deck())
        variant_list = self.own(_Variants(fight, editors))
        self._differences = self.own(_Differences(fight))
        super().__init__([variant_list, editors], [self._differences])

    @property
    def figure(self) -> Any:
        """The timelines, one above another, as a plotly Figure."""
        return self._differences.figure


class _Variants(FightView):
    """The list of variants. It puts editors for the one that is being edited in the `editors` deck."""

    def __init__(self, fight: Live, editors: Deck) -> None:
        self._variant = Lens(fight)  # lets the editors work on one variant as if it were the fight
        self._editors = editors
        self._show("")
        self.closing.callback(self._variant.close)
        super().__init__(fight)

    def _show(self, name: str) -> None:
        self._name = name
        self._variant.show(variant=name)

    def _tabs(self) -> Tabs:
        return Tabs({editor.__name__: partial(editor, self._variant) for editor in (Plan, Details, Events)})

    def draw(self, ui: Controls) -> Markup:
        named_variants = self.fight.scenario.variants
        editing = self._name in dict(named_variants)
        if editing and not self._editors.shown:
            self._editors.show("editors", self._tabs)
        elif self._editors.shown and not editing:
            self._editors.show("", None)
        shown = ui.grid("Variants", named_variants, partial(self._row, ui), css="rs-variants")
        if not named_variants:
            shown = quiet("A variant is a copy to change freely. The scenario itself stays as it is.")
        shown += row(ui.button("Fork a variant", self._fork, primary=not editing))
        if editing:
            variant = self._variant
            shown += ui.field("Variant’s name", self._name, self._rename)
            chosen = variant.chosen.name if variant.chosen else ""
            shown += ui.select("Combatant", same(variant.scenario.names), chosen, variant.choose)
        return shown

    def _row(self, ui: Controls, _place: int, named_variant: tuple[str, Scenario]) -> list[object]:
        name, _ = named_variant
        edit = None if name == self._name else partial(self._show, name)
        return [
            name,
            ui.button("Edit", edit, name=f"Edit {name}"),
            ui.button("Adopt", partial(self._adopt, name), name=f"Adopt {name}"),
            ui.button("Discard", partial(self._discard, name), name=f"Discard {name}"),
        ]

    def _fork(self) -> None:
        scenario = self.fight.scenario
        name = variants.unused_name(scenario, "Variant")
        self.fight.edit(variants.add, name, scenario)
        self._show(name)

    def _rename(self, text: str) -> None:
        place = list(dict(self.fight.scenario.variants)).index(self._name)
        self.fight.edit(variants.rename, self._name, text)
        new_name, _ = self.fight.scenario.variants[place]
        self._show(new_name)

    def _adopt(self, name: str) -> None:
        self.fight.edit(variants.adopt, name)
        if name not in dict(self.fight.scenario.variants):
            self.say(f"“{name}” is now the scenario. What it replaced is kept as a variant.")

    def _discard(self, name: str) -> None:
        self.fight.edit(variants.drop, name)
        self.say(Notice(f"“{name}” is discarded.", answers={"Bring it back": self.fight.undo}))


class _Differences(BackgroundView):
    """The answer, the timelines one above another, and tables of what differs."""

    pace = Pace(at_once=0.05, lull=0.2, slice=0.01)

    def _survival(self, ui: Controls, timelines: compare.NamedTimelines) -> tuple[Markup, Markup]:
        """Who is left standing in each: a line, and a table for further down. Both are empty if no shot has odds."""
        has_odds = any(shot.odds for _, timeline in timelines for shot in timeline.shots)
        if len(timelines) < 2 or not has_odds:
            self.job.drop()
            return Markup(), Markup()
        scenarios = {name: replace(timeline.scenario, variants=()) for name, timeline in timelines}
        outcomes = all_outcomes(ui, self.job, scenarios)
        if isinstance(outcomes, Markup):  # not ready: this is a progress bar or a message
            return outcomes, Markup()
        rows = compare.chance_rows(list(outcomes.values()))
        table = markup.tag("div", markup.table(["The chance that", *outcomes], rows), css="rs-grid")
        table += quiet(survival.basis(*outcomes.values()))
        return markup.para(compare.chance_answer(outcomes), "rs-event"), table

    def draw(self, ui: Controls) -> Markup:
        original = self.fight.current
        if original is None:
            return unplayable(ui, self.fight)
        timelines = [(variants.ORIGINAL, original)]
        trouble = []
        for name, variant in variants.going_on(self.fight.scenario).items():
            try:
                timelines.append((name, timeline_of(variant)))
            except ScenarioError as error:
                trouble += [f"{name}, {problem}" for problem in error.problems]
        words = compare.answer(timelines)
        shown = Markup()
        if trouble:
            shown += markup.notice("A variant that cannot be played is left out.", trouble)
        line, chances = self._survival(ui, timelines)
        chart = stacked_chart(timelines, self.width, window=(before_the_clock(original), None))
        shown += headline(words) + line + ui.chart(chart, words) + chances
        differences = {
            "What was changed": compare.input_differences([timeline.scenario for _, timeline in timelines]),
            "What comes out differently": compare.result_differences(timelines),
        }
        for title, rows in differences.items():
            if rows:
                header = [title, *dict(timelines)]
                shown += markup.scrolling(title, markup.table(header, rows))
        return shown
