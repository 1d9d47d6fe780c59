"""A page of charts and words that works offline."""

from markupsafe import Markup

from ..rules.timeline import Timeline
from .drawing import Chart
from .markup import heading, quiet, tag
from .progress_charts import progress_chart
from .telling import account_html, ledger_html, working_html
from .templating import CHART_CONFIG, page
from .timeline_chart import timeline_chart

SCREEN_WIDTH = 1000


def report_page(timeline: Timeline) -> str:
    title, settings = timeline.scenario.title or "Untitled", {"config": CHART_CONFIG | {"responsive": True}}
    parts: list[Markup | Chart] = [
        tag("h1", title) + quiet(timeline.system.title),
        heading("Timeline"),
        timeline_chart(timeline, SCREEN_WIDTH) | settings,
        heading("Progress"),
        progress_chart(timeline, SCREEN_WIDTH) | settings,
        heading("Account") + account_html(timeline, whole=True),
        heading("Ledger") + ledger_html(timeline, whole=True),
        heading("Working") + working_html(timeline, timeline.steps),
    ]
    return page(title, parts)
