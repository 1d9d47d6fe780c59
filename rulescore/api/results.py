"""A Timeline that can show itself."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rulescore.core.model.notes import Note
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import suggest
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.results.working import working
from rulescore.core.rules.simulate import simulate as simulate_core
from rulescore.core.views import account, markup, records, report, telling
from rulescore.core.views.drawing import plotly_figure
from rulescore.core.views.line_charts import cartridge_chart, distance_chart, position_chart
from rulescore.core.views.progress_charts import progress_chart
from rulescore.core.views.timeline_chart import timeline_chart

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

CHARTS = {
    "timeline": timeline_chart,
    "progress": progress_chart,
    "distance": distance_chart,
    "positions": position_chart,
    "cartridges": cartridge_chart,
}


def frame(rows: Any, columns: Any) -> pd.DataFrame:
    """Rows as a pandas table."""
    # Imported on use: the pages and the command do not need pandas, and open sooner without it.
    import pandas as pd

    return pd.DataFrame(rows, columns=list(columns))


class Result(Timeline):
    """What `simulate` returns: the Timeline, with its tables, figures and words."""

    def table(self) -> pd.DataFrame:
        """A row for each step."""
        return frame(records.step_rows(self), records.STEP_COLUMNS)

    def ledger_table(self) -> pd.DataFrame:
        """A row for each combatant in each turn."""
        return frame(records.ledger_records(self), records.LEDGER_COLUMNS)

    def figure(self, kind: str = "timeline") -> go.Figure:
        """A chart: of the timeline, or of progress, distance, positions or cartridges."""
        if kind not in CHARTS:
            raise Mistake(f'no chart called "{kind}"', suggest(kind, CHARTS))
        return plotly_figure(CHARTS[kind](self))

    def account(self) -> str:
        """What happens, in sentences."""
        return account.as_text(self)

    def working(self, name: str, step: int) -> list[Note]:
        """How one step's cost and time were worked out."""
        return working(self, self.step(name, step))

    def to_json(self) -> str:
        return records.to_json(self)

    def to_csv(self) -> str:
        return records.steps_csv(self)

    def to_html(self) -> str:
        """A chart page that works offline."""
        return report.report_page(self)

    def __repr__(self) -> str:
        return self.account()

    def _repr_html_(self) -> str:
        style = markup.static("content.css")
        return f'<style>{style}</style><div class="rs tex2jax_ignore mathjax_ignore">{telling.account_html(self)}</div>'


def simulate(scenario: Scenario) -> Result:
    """Play a scenario out. Raises ScenarioError if it has mistakes."""
    timeline = simulate_core(scenario)
    return Result(timeline.scenario, timeline.lanes, timeline.happenings, timeline.marks)
