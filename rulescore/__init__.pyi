from rulescore.api.left_standing import outcomes
from rulescore.api.questions import aim_chances, best_aim, best_split, break_even, compare, race, sweep, vary
from rulescore.api.results import simulate
from rulescore.campaign.open_scenario import encounter
from rulescore.core.edits.rewind import as_prepared
from rulescore.core.files.examples import example
from rulescore.core.files.scenario_reader import load, loads
from rulescore.core.files.scenario_writer import dumps, save
from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.views.rule_text import rule

__all__ = [
    "Scenario",
    "ScenarioError",
    "Timeline",
    "aim_chances",
    "as_prepared",
    "best_aim",
    "best_split",
    "break_even",
    "compare",
    "dumps",
    "encounter",
    "example",
    "load",
    "loads",
    "outcomes",
    "race",
    "rule",
    "save",
    "simulate",
    "sweep",
    "vary",
]
