"""A page of charts and words that works offline."""

from markupsafe import Markup

from ..rules.timeline import Timeline
from . import markup
from .progress_charts import progress_chart
from .timeline_chart import timeline_chart

CHART_CONFIG = {"displayModeBar": False, "typesetMath": False}
SCREEN_WIDTH = 1000


def report_page(timeline: Timeline) -> str:
    settings = {"config": CHART_CONFIG | {"responsive": True}}
    charts = [
        ("Timeline", timeline_chart(timeline, SCREEN_WIDTH) | settings),
        ("Progress", progress_chart(timeline, SCREEN_WIDTH) | settings),
    ]
    sections = [
        ("Account", markup.account_html(timeline, whole=True)),
        ("Ledger", markup.ledger_html(timeline, whole=True)),
        ("Working", markup.part("workings", timeline, timeline.steps)),
    ]
    return markup.page(
        "report",
        title=timeline.scenario.title or "Untitled",
        subtitle=timeline.system.title,
        plotly=Markup(markup.plotly_script()),
        charts=charts,
        sections=sections,
    )
