from rulescore.api.scratch_copy import live
from rulescore.campaign.open_scenario import campaign
from rulescore.widgets.board import Allocations
from rulescore.widgets.charts import Cartridges, Positions, Progress, TimelineChart
from rulescore.widgets.combatants import Combatants, Details, Setting, Sides
from rulescore.widgets.kit.layout import Columns, Stack, Tabs
from rulescore.widgets.mistakes import Mistakes
from rulescore.widgets.plan_editor import Events, Plan
from rulescore.widgets.prep.importer import Importer
from rulescore.widgets.prep.library_view import Library
from rulescore.widgets.reports import Account, Headline, Ledger, Shots, Working
from rulescore.widgets.sliders import Figures, Slider
from rulescore.widgets.toolbar import Toolbar
from rulescore.widgets.what_if.both_systems_view import BothSystems

__all__ = [
    "Account",
    "Allocations",
    "BothSystems",
    "Cartridges",
    "Columns",
    "Combatants",
    "Details",
    "Events",
    "Figures",
    "Headline",
    "Importer",
    "Ledger",
    "Library",
    "Mistakes",
    "Plan",
    "Positions",
    "Progress",
    "Setting",
    "Shots",
    "Sides",
    "Slider",
    "Stack",
    "Tabs",
    "TimelineChart",
    "Toolbar",
    "Working",
    "campaign",
    "live",
]
