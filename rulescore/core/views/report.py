"""A page of charts and words that works offline."""

from markupsafe import Markup

from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views.drawing import Chart
from rulescore.core.views.markup import quiet, tag
from rulescore.core.views.progress_charts import progress_chart
from rulescore.core.views.telling import account_html, ledger_html, working_html
from rulescore.core.views.templating import fitted, page
from rulescore.core.views.timeline_chart import timeline_chart

SCREEN_WIDTH = 1000


def report_page(timeline: Timeline) -> str:
    """The whole fight as one HTML file: its timeline, progress, account, ledger and working."""
    title = timeline.scenario.title or "Untitled"
    sections: dict[str, Markup | Chart] = {
        "Timeline": timeline_chart(timeline, SCREEN_WIDTH),
        "Progress": progress_chart(timeline, SCREEN_WIDTH),
        "Account": account_html(timeline, whole=True),
        "Ledger": ledger_html(timeline, whole=True),
        "Working": working_html(timeline, timeline.steps),
    }
    contents = Markup(" · ").join(tag("a", name, href=f"#{name}") for name in sections)
    parts: list[Markup | Chart] = [tag("h1", title) + quiet(timeline.system.title) + tag("nav", contents)]
    for name, content in sections.items():
        parts += [tag("h2", name, id=name), fitted(content, SCREEN_WIDTH)]
    return page(title, parts)
