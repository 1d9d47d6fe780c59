"""One run of a fight in which the unrolled shots are decided, by dice or as chosen (S7)."""

from collections.abc import Iterator
from math import ceil, prod
from random import Random

from rulescore.core.model.problems import Mistake, Problem, ScenarioError
from rulescore.core.model.rolls import Roll, ShotName
from rulescore.core.model.steps import Moment
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.loop import Loop
from rulescore.core.rules.engine.script import Script
from rulescore.core.rules.engine.state import Attack, Fighter, Task
from rulescore.core.rules.results.lane import Out


class Trials:
    """Plays one fight many times, each time as far as `until`, with its unrolled shots falling differently."""

    def __init__(self, script: Script, until: Moment | None) -> None:
        self.script = script
        scenario = script.scenario
        try:
            self.stop = script.triggers(until, len(scenario.events)) if until else ()
        except Mistake as mistake:
            raise ScenarioError([mistake.at("until")]) from None
        self.played_to = ceil(scenario.now * script.ticks.second)  # earlier shots belong to the past
        self.work = 0  # roughly, the Actions played in all the runs so far

    def following(self, choices: bytes) -> "Trial":
        """The run that begins with those choices, and goes the likelier way after them."""
        return Trial(self, choices, None)

    def rolling(self, dice: Random) -> "Trial":
        """A run in which the dice make every choice."""
        return Trial(self, b"", dice)


class Trial:
    """One run, played as it is made. A choice is a shot that could go either way: 1 if its target goes down, else 0."""

    def __init__(self, trials: Trials, first_choices: bytes, dice: Random | None) -> None:
        self._trials = trials
        self._first_choices = first_choices
        self._dice = dice
        self._decided: list[tuple[Attack, bool]] = []  # with whether the target went down
        self._lacking: dict[Task, Problem] = {}  # the steps whose shots have unknown odds
        self._chances: list[float] = []  # of each choice, going the way that it did
        self.choices = bytearray()
        self.outs: list[tuple[str, int, Out | None]] = []  # who, when, and how they went out; None is back up

        fight = Fight(trials.script, recorded=False)
        loop = Loop(fight, stop=trials.stop, decide=self._decide)
        loop.run()
        if self._lacking:
            raise ScenarioError(self._lacking.values())
        self.probability = prod(self._chances, start=1.0)
        trials.work += loop.played
        for fighter in fight.fighters.values():
            trials.work += len(fighter.tasks) + 1
            self.outs += [(fighter.name, tick, out) for tick, out in fighter.outs]
        fight.discard()

    def _decide(self, attacks: list[Attack]) -> list[Fighter]:
        """Who goes down to one instant's unrolled shots. They are taken by name, so roster order cannot matter."""
        fallen = []
        attacks.sort(key=lambda attack: (attack.task.owner.tie_name, attack.task.number, attack.number))
        for attack in attacks:
            falls = float(attack.target.who.falls)
            if attack.at < self._trials.played_to or falls == 0:
                continue
            if attack.shot_odds.lacking:
                self._lacking.setdefault(attack.task, self._problem(attack.task, attack.shot_odds.lacking))
            elif attack.target not in fallen:
                down = self._choose(attack.shot_odds.probability * falls)
                self._decided.append((attack, down))
                if down:
                    fallen.append(attack.target)
        return fallen

    def _choose(self, chance: float) -> bool:
        """Whether a target with that chance of going down does so."""
        if chance in (0, 1):
            return chance == 1
        if self._dice:
            down = self._dice.random() < chance
        elif len(self.choices) < len(self._first_choices):
            down = bool(self._first_choices[len(self.choices)])
        else:
            down = chance > 0.5
        self.choices.append(down)
        self._chances.append(chance if down else 1 - chance)
        return down

    def _problem(self, task: Task, lacking: Mistake) -> Problem:
        """The problem that a shot's odds are unknown, placed at the plan or the orders that it is written in."""
        mistake = Mistake(f"this shot’s chance to hit is not known: {lacking.why}", lacking.fix)
        if task.planned.event is not None:
            return mistake.at(task.place, ("events", task.planned.event))
        shooter = self._trials.script.scenario.index_of(task.owner.name)
        return mistake.at(task.place, ("combatants", shooter, "plan", task.number - 1))

    def turnings(self, first: int) -> Iterator[tuple[float, bytes]]:
        """The runs that branch off this one at each choice from `first` on: the chance of each, and its choices."""
        reached = 1.0
        for index, chance in enumerate(self._chances):
            if index >= first:
                other_way = not self.choices[index]
                yield reached * (1 - chance), bytes([*self.choices[:index], other_way])
            reached *= chance

    def results(self) -> tuple[tuple[ShotName, Roll], ...]:
        """The results that would make a scenario go as this run did."""
        return tuple((attack.name, self._roll(attack, down)) for attack, down in self._decided)

    def _roll(self, attack: Attack, down: bool) -> Roll:
        """The result to record. A shot that leaves its target up is a hit or a miss, whichever is likelier."""
        if down:
            return Roll.DOWN
        hit = attack.shot_odds.probability
        hit_and_still_up = hit * (1 - float(attack.target.who.falls))
        return Roll.HIT if hit_and_still_up > 1 - hit else Roll.MISS
