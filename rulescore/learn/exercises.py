"""Any scenario as a set of predictions, and as a worksheet. Players see these, so nothing hidden is in them."""

from collections.abc import Iterator
from dataclasses import replace

from ..edits import roster
from ..edits.numbers import numbers_of
from ..rules.scenario import Scenario
from ..rules.simulate import simulate
from ..rules.steps import Shot
from ..rules.timeline import StepResult, Timeline
from ..views import markup
from ..views.playback import situation
from ..views.redaction import UNSEEN, for_players
from .question import Question, finishing_turn, of_step

MOST_QUESTIONS = 12


def _slips(scenario: Scenario, timeline: Timeline, step: StepResult) -> Iterator[tuple[str, int | None]]:
    """The turn that each usual mistake would give."""
    index, measure = scenario.position(step.combatant), finishing_turn(step.combatant, step.step)
    if not timeline.system.has_actions:
        yield "draw", measure(simulate(roster.set_field(scenario, index, "quickdraw", "yes")))
    elif step.shots and not timeline.lane(step.combatant).left_after(step.spans[-1]):
        yield "trigger", step.spans[-1].turn + 1


def _left_over(question: Question, step: StepResult) -> Question:
    who = step.combatant

    def left(timeline: Timeline) -> int | None:
        result = timeline.step(who, step.step)
        return timeline.lane(who).left_after(result.spans[-1]) if result.status == "done" and result.spans else None

    asked = replace(
        question,
        prompt=f"When {who} finishes step {step.step}, “{step.text}”, how many Actions of that Phase are left?",
        measure=left,
        says=f"When it is done, {who} has # Actions left.",
        least=0,
    )
    return replace(asked, slips=(("trigger", (asked.answer or 0) - 1),) if step.shots else ())


def _questions(scenario: Scenario, timeline: Timeline, step: StepResult) -> Iterator[Question]:
    who, turn, shot = step.combatant, timeline.system.turn, step.source.act
    own = [each for each in numbers_of(scenario, scenario.position(who)) if each.matters and each.kind != "loaded"]
    # Only a figure of this step or of their speed is offered: another could name someone hidden.
    slider = next((each for each in own if each.name.startswith(f"{who} step {step.step} ")), None)
    question = Question(
        "P2" if timeline.system.has_actions else "R1", scenario, "",
        f"In which {turn} does {who} finish step {step.step}, “{step.text}”?",
        finishing_turn(who, step.step), f"{who} finishes it in {turn} #.", who, step.step,
        slider and replace(slider, label=f"{slider.kind.capitalize()} of this step"), 1,
        tuple(_slips(scenario, timeline, step)),
    )  # fmt: skip
    # "Phase 1" would answer for most of a short fight.
    yield _left_over(question, step) if timeline.system.has_actions and question.answer == 1 else question
    if isinstance(shot, Shot) and step.aim and shot.aim > 1:
        moving = step.shots[-1].moving
        yield replace(
            question,
            rule="P8" if moving else "P7" if step.aim == shot.aim else "P9",
            prompt=f"How many Actions of aim count when {who} fires in step {step.step}?",
            measure=of_step(who, step.step, "aim"),
            says="The shot has aim #.",
            slips=(("moving", shot.aim) if moving else ("trigger", step.aim - 1),),
        )


def exercises(scenario: Scenario) -> list[Question]:
    timeline = for_players(simulate(scenario))
    askable = []
    for lane in timeline.lanes:
        for step in lane.steps:
            if isinstance(step.source.act, Shot) and step.source.act.target == UNSEEN:
                break  # what follows depends on someone that the players cannot see
            if step.status == "done" and step.spans:
                askable.append(step)
    askable.sort(key=lambda step: step.end or 0)
    questions = (question for step in askable[:MOST_QUESTIONS] for question in _questions(scenario, timeline, step))
    return list(questions)[:MOST_QUESTIONS]


def worksheet(scenario: Scenario) -> str:
    timeline = for_players(simulate(scenario))
    title = f"{timeline.scenario.title or 'Untitled'}: worksheet"
    return markup.page("worksheet", title=title, situation=situation(timeline), questions=exercises(scenario))
