"""A page of charts and words that works offline."""

from collections.abc import Sequence

from markupsafe import Markup

from ..rules.timeline import Timeline
from . import markup
from .drawing import Figure
from .progress_charts import progress_chart
from .timeline_chart import timeline_chart

CHART_CONFIG = {"displayModeBar": False, "typesetMath": False}
SCREEN_WIDTH = 1000


def chart_page(
    title: str,
    subtitle: str,
    notes: str,
    charts: Sequence[tuple[str, Figure]],
    sections: Sequence[tuple[str, Markup]],
    config: dict[str, bool],
) -> str:
    configured = [(heading, chart | {"config": CHART_CONFIG | config}) for heading, chart in charts]
    plotly = Markup(markup.plotly_script())
    return markup.page(
        "report", title=title, subtitle=subtitle, notes=notes, plotly=plotly, charts=configured, sections=sections
    )


def report_page(timeline: Timeline) -> str:
    charts = [
        ("Timeline", timeline_chart(timeline, SCREEN_WIDTH)),
        ("Progress", progress_chart(timeline, SCREEN_WIDTH)),
    ]
    sections = [
        ("Account", markup.account_html(timeline, turns=timeline.last_turn)),
        ("Ledger", markup.ledger_html(timeline, turns=timeline.last_turn)),
        ("Working", markup.part("workings", timeline, timeline.steps)),
    ]
    title = timeline.scenario.title or "Untitled"
    return chart_page(title, timeline.system.title, "", charts, sections, {"responsive": True})
