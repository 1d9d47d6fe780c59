"""This checkout against another, each in a Python of its own, taking turns."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .measuring import Bench, Row
from .subjects import fight_text

HERE = Path(__file__).parent
# Each job of public_jobs.py: its title, how often it is run, and its target beside 0.3.0.
JOBS = {
    "first run": ("`simulate`, a fight’s first run", 41, 0.6),
    "simulate": ("`simulate`, a later run", 101, 0.6),
    "break_even": ("Break-even", 3, 0.6),
    "outcomes": ("Trail ambush to 2 points", 3, 0.67),
}


def _python_in(checkout: Path) -> subprocess.Popen[str]:
    command = [sys.executable, "-P", HERE / "public_jobs.py", fight_text()]
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _milliseconds(python: subprocess.Popen[str], job: str) -> float:
    print(job, file=python.stdin, flush=True)
    return float(python.stdout.readline())


def rows(bench: Bench) -> Iterator[Row]:
    if not bench.beside:
        return
    with _python_in(HERE.parent) as ours, _python_in(bench.beside) as theirs:
        for job, (title, repeats, target) in JOBS.items():
            turns = [(_milliseconds(ours, job), _milliseconds(theirs, job)) for _ in range(bench.repeats(repeats))]
            yield Row(f"{title} / the other checkout’s", *map(median, zip(*turns, strict=True)), target)
