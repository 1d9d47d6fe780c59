"""The widget that sets a fight in Phases beside the same fight in Rounds."""

from markupsafe import Markup

from rulescore.core.model.problems import ScenarioError
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views import markup
from rulescore.core.views.timeline_chart import stacked_chart
from rulescore.what_if import both_systems
from rulescore.widgets.kit.bases import ResultView
from rulescore.widgets.kit.controls import Controls
from rulescore.widgets.mistakes import mistakes


class BothSystems(ResultView):
    """The same plans in Phases and in Rounds."""

    def show(self, ui: Controls, timeline: Timeline) -> Markup:
        try:
            both = both_systems.under_both(timeline.scenario)
        except ScenarioError as error:
            # The fight's own mistakes are shown elsewhere.
            problems = () if self.fight.problems else error.problems
            return mistakes(ui, self.fight, "The other system needs this first.", problems)
        chart = ui.chart(stacked_chart(both, self.width), "Both systems’ timelines")
        # `both` holds (name, timeline) pairs, so this adds a column for each system's name.
        header = ["Combatant", "Step", *dict(both)]
        finishes = markup.table(header, both_systems.finishes(both))
        return chart + markup.scrolling("Finishes", markup.bullets(both_systems.order_changes(both)) + finishes)
