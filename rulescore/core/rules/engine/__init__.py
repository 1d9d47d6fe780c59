"""The engine, which plays a fight out. Nothing outside `rules` imports it.

A `Script` is worked out once from a scenario. A `Fight` is one run of it, which a `Loop` plays and `record`
writes down. Times in here are whole ticks (see ticks.py). Codes such as P6 are those of the rulebook, data/rules.csv.
"""
