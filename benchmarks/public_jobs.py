"""Run in a checkout by beside.py. It reads a job's name from each line, and prints the milliseconds that it takes.

It uses only the documented interface, so that any version can run it.
"""

import gc
import json
import sys
import time

import rulescore

fight = rulescore.loads(sys.argv[1])
ambush = rulescore.example("trail-ambush")
# Each has a cost of its own, so none of its steps has been priced by an earlier run.
written = json.loads(sys.argv[1])
new_fights = [rulescore.loads(json.dumps(written | {"costs": {"cut the fence": cost}})) for cost in range(1, 42)]
JOBS = {
    "first run": lambda: rulescore.simulate(new_fights.pop()),
    "simulate": lambda: rulescore.simulate(fight),
    # A race between two last steps, so that every step of theirs bears on it.
    "break_even": lambda: rulescore.break_even(fight, "Soldier 0 step 10", "Soldier 5 step 10"),
    "outcomes": lambda: rulescore.outcomes(ambush),
}

rulescore.simulate(fight).table()  # so that no job pays for importing pandas
for line in sys.stdin:
    job = JOBS[line.strip()]
    gc.collect()
    start = time.perf_counter()
    job()
    print(1000 * (time.perf_counter() - start), flush=True)
