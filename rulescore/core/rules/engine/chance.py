"""One run of a fight in which the unrolled shots are decided, by dice or as chosen (S7)."""

from collections.abc import Iterator
from math import ceil
from random import Random

from rulescore.core.model.problems import Field, Mistake, Problem, ScenarioError
from rulescore.core.model.scenario import Roll, ShotName
from rulescore.core.model.steps import Moment
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.loop import Loop
from rulescore.core.rules.engine.script import Script
from rulescore.core.rules.engine.state import Attack, Fighter, Task
from rulescore.core.rules.results.lane import Out


class Trials:
    def __init__(self, script: Script, until: Moment | None) -> None:
        self.script = script
        try:
            self.stop = None if until is None else script.trigger(until, len(script.scenario.events))
        except Mistake as mistake:
            raise ScenarioError([mistake.at("until")]) from None
        self.played_to = ceil(script.scenario.now * script.ticks.second)
        self.falls = {who.name: float(who.falls) for who in script.scenario.combatants}
        self.work = 0  # roughly, Actions played

    def following(self, choices: bytes) -> "Trial":
        """The run that begins with those choices, and goes the likelier way after them."""
        return self._play(Trial(self, choices, None))

    def rolling(self, dice: Random) -> "Trial":
        return self._play(Trial(self, b"", dice))

    def _play(self, trial: "Trial") -> "Trial":
        fight = Fight(self.script, recorded=False)
        loop = Loop(fight, stop=self.stop, decide=trial.decide)
        loop.run()
        if trial.lacking:
            raise ScenarioError(trial.lacking.values())
        self.work += loop.played + sum(len(fighter.tasks) + 1 for fighter in fight.fighters.values())
        for fighter in fight.fighters.values():
            trial.outs += [(fighter.name, tick, out) for tick, out in fighter.outs]
        fight.discard()
        return trial


class Trial:
    def __init__(self, trials: Trials, begun: bytes, dice: Random | None) -> None:
        self._trials = trials
        self._begun = begun
        self._dice = dice
        self._decided: list[tuple[Attack, bool]] = []
        self._taken: list[float] = []  # the chance of each choice made
        self.choices = bytearray()  # for each shot that could go either way, whether its target went down
        self.probability = 1.0
        self.outs: list[tuple[str, int, Out | None]] = []  # who, when, and how they went out; None is back up
        self.lacking: dict[Task, Problem] = {}

    def decide(self, attacks: list[Attack]) -> list[Fighter]:
        """Who goes down to one instant's unrolled shots. They are taken by name, so roster order cannot matter."""
        fallen: list[Fighter] = []
        attacks.sort(key=lambda attack: (attack.task.owner.tie_name, attack.task.number, attack.number))
        for attack in attacks:
            falls = self._trials.falls[attack.target.name]
            if attack.at < self._trials.played_to or falls == 0:
                continue
            if attack.worth.lacking:
                self.lacking.setdefault(attack.task, self._problem(attack.task, attack.worth.lacking))
            elif attack.target not in fallen:
                down = self._choose(attack.worth.probability * falls)
                self._decided.append((attack, down))
                if down:
                    fallen.append(attack.target)
        return fallen

    def _choose(self, chance: float) -> bool:
        if chance in (0, 1):
            return chance == 1
        if self._dice:
            down = self._dice.random() < chance
        elif len(self.choices) < len(self._begun):
            down = bool(self._begun[len(self.choices)])
        else:
            down = chance > 0.5
        self.choices.append(down)
        self._taken.append(chance if down else 1 - chance)
        self.probability *= self._taken[-1]
        return down

    def _problem(self, task: Task, lacking: Mistake) -> Problem:
        name, event = task.owner.name, task.line.event
        field: Field = ("events", event or 0)
        if event is None:
            field = ("combatants", self._trials.script.scenario.index_of(name), "plan", task.number - 1)
        return Problem(f"{name}, step {task.number}", f"this shot has no chance: {lacking.why}", lacking.fix, field)

    def turnings(self, first: int) -> Iterator[tuple[float, bytes]]:
        """Each choice from `first` on that could have gone the other way: the chance of that, and the way to it."""
        reached = 1.0
        for index, taken in enumerate(self._taken):
            if index >= first:
                yield reached * (1 - taken), bytes([*self.choices[:index], not self.choices[index]])
            reached *= taken

    def results(self) -> tuple[tuple[ShotName, Roll], ...]:
        """A shot that leaves its target up is recorded as whichever is likelier: a miss, or a hit that they ride."""
        results = []
        for attack, down in self._decided:
            chance = attack.worth.probability
            ridden = chance * (1 - self._trials.falls[attack.target.name])
            roll = Roll.DOWN if down else Roll.HIT if ridden > 1 - chance else Roll.MISS
            results.append((ShotName(attack.task.owner.name, attack.task.number, attack.number), roll))
        return tuple(results)
