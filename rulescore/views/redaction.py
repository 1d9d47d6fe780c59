"""A Timeline fit for players' eyes. Pages made from it cannot leak what it no longer holds."""

import re
from dataclasses import replace
from fractions import Fraction

from ..files.spelling import respell, respell_event
from ..rules.notes import Note, ruling
from ..rules.scenario import Event, Scenario
from ..rules.steps import Moment, Shot, Step, Wait
from ..rules.timeline import Lane, StepResult, Timeline
from ..rules.words import ARTICLES, exact_seconds, name_key

UNSEEN = "someone unseen"
UNTOLD = ruling("B6", "The GM knows why.")


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", text.casefold())) - ARTICLES


class _Censor:
    def __init__(self, scenario: Scenario) -> None:
        self.hidden = {who.name for who in scenario.combatants if who.hidden}
        self._keys = set(map(name_key, self.hidden))
        self._name_words = _words(" ".join(self.hidden))
        # Visible names are matched too, so that hiding "Guard" leaves "Guard 2" alone.
        names = (r"\s*".join(map(re.escape, name.split())) for name in sorted(scenario.names, key=len, reverse=True))
        self._names = re.compile(rf"(?i)(?<!\w)(?:{'|'.join(names)})(?!\w)") if self.hidden else None

    def text(self, text: str) -> str:
        if self._names is None:
            return text
        return self._names.sub(lambda name: UNSEEN if name_key(name[0]) in self._keys else name[0], text)

    def notes(self, notes: tuple[Note, ...]) -> tuple[Note, ...]:
        # A note that names someone hidden may also quote what they do.
        return tuple(
            note if self.text(note.words) == note.words else note._replace(words=UNTOLD.words) for note in notes
        )

    def involves(self, step: Step) -> bool:
        if isinstance(step.act, Wait):
            return step.act.until is not None and step.act.until.who in self.hidden
        return isinstance(step.act, Shot) and step.act.target in self.hidden

    def step(self, step: Step, moment: Fraction | None = None) -> Step:
        if not self.involves(step):
            return replace(step, text=self.text(step.text))
        if isinstance(step.act, Shot):
            return respell(replace(step, act=replace(step.act, target=UNSEEN, range=None, conditions=())))
        return (
            Step("wait", Wait())
            if moment is None
            else Step(f"wait until {exact_seconds(moment)}", Wait(Moment(moment)))
        )

    def result(self, result: StepResult) -> StepResult:
        secret = self.involves(result.source)
        notes, shots = self.notes(result.notes), result.shots
        if secret:
            notes = () if result.status == "done" else (UNTOLD,)
            shots = tuple(shot._replace(odds=None, flags=()) for shot in shots)
        source = self.step(result.source, result.moment)
        refused = tuple((turn, self.notes((why,))[0]) for turn, why in result.refused if not secret)
        return result._replace(source=source, notes=notes, shots=shots, refused=refused)

    def lane(self, lane: Lane) -> Lane:
        steps = tuple(map(self.result, lane.steps))
        plan = tuple(result.source for result in steps[: len(lane.who.plan)])
        who = replace(lane.who, notes="", extra=(), side=self.text(lane.who.side), plan=plan)
        return replace(lane, who=who, steps=steps)

    def event(self, event: Event, at: Fraction | None) -> Event | None:
        tied = event.at.who in self.hidden
        if event.kind == "mark":
            # A label is free text, and may call someone by part of their name.
            named = _words(event.subject) & self._name_words or self.text(event.subject) != event.subject
            return None if tied or named else event
        if event.subject in self.hidden or (tied and at is None):
            return None
        changed = replace(
            event, at=Moment(at) if tied and at is not None else event.at, steps=tuple(map(self.step, event.steps))
        )
        return replace(changed, text=self.text(respell_event(changed).text))


def for_players(timeline: Timeline) -> Timeline:
    """Without hidden combatants, GM notes, the spreadsheet's other columns, or any mention of the hidden."""
    old = timeline.scenario
    censor = _Censor(old)
    lanes = tuple(censor.lane(lane) for lane in timeline.lanes if not lane.who.hidden)
    times = {id(happening.event): happening.at for happening in timeline.happenings}
    events = {id(event): censor.event(event, times.get(id(event))) for event in old.events}
    happenings = tuple(h._replace(event=event) for h in timeline.happenings if (event := events[id(h.event)]))
    scenario = Scenario(
        censor.text(old.title),
        old.system,
        old.clock,
        combatants=tuple(lane.who for lane in lanes),
        events=tuple(filter(None, events.values())),
    )
    return Timeline(scenario, lanes, happenings)
