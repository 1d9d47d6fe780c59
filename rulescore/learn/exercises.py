"""A scenario as a set of predictions, and as a worksheet. Give these only what the GM has given out."""

from collections.abc import Iterator
from dataclasses import replace

from markupsafe import Markup

from rulescore.core.model import figures
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment, Shot
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.numbers.number import Number
from rulescore.core.rules.results.timeline import Lane, Status, StepResult, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.core.views.rule_text import rule
from rulescore.core.views.templating import page
from rulescore.learn.question import Dial, Find, Question
from rulescore.learn.situation import situation
from rulescore.what_if.moments import find_raced_moment

MOST_QUESTIONS = 12


def _with_dial(question: Question, known: list[Number]) -> Question:
    """The question with a slider for the first number in its step, if that has one."""
    step = f"{question.result.combatant} step {question.result.step} "
    number = next((number for number in known if number.matters and number.name.startswith(step)), None)
    if number is None:
        return question
    dial = Dial(
        label=number.title_with_unit,
        value=number.value,
        low=number.low,
        high=number.high,
        step=number.step,
        question_at=lambda value: replace(question, timeline=simulate(number.put(question.scenario, value))),
    )
    return replace(question, dial=dial)


def _about(timeline: Timeline, step: StepResult) -> Iterator[Question]:
    """When a step is done and, for a long aim, how much of it counts."""
    system = timeline.system
    find = Find.TURN
    if system.splits_turns and step.phase == 1:
        find = Find.LEFT  # "Phase 1" would answer for most of a short fight
    question = Question(timeline, find, Moment(who=step.combatant, step=step.step), rule=system.timing_rule)
    yield question
    shot = step.source.act
    # An aim of 1 or 2 nearly always counts in full, so the answer could be read off the step.
    if isinstance(shot, Shot) and step.aim and shot.aim > 2:
        if step.shots[-1].moving:
            rule = "P8"  # aim on the move
        elif step.aim == shot.aim:
            rule = "P7"  # aim and fire
        else:
            rule = "P9"  # the target vanishes
        yield replace(question, find=Find.AIM, rule=rule)


def _first_shot(lane: Lane) -> StepResult | None:
    """Someone's first step whose shot goes off or, if none does, the first that was meant to."""
    meant = [step for step in lane.steps if isinstance(step.source.act, Shot)]
    fired = [step for step in meant if step.shots]
    return next(iter(fired or meant), None)


def _who_fires_first(timeline: Timeline) -> list[Question]:
    """A question on which of two enemies fires first, in a list that is empty if there is no such race.

    The two are picked in roster order, not by time, so that the choice does not hint at the answer.
    """
    shots = list(filter(None, map(_first_shot, timeline.lanes)))
    if not shots:
        return []
    one, *others = shots
    enemies = timeline.scenario.foes_of(one.combatant)
    other = next((step for step in others if step.combatant in enemies), None)
    if other is None or not (one.shots or other.shots):
        return []
    question = Question(
        timeline=timeline,
        find=Find.FIRST,
        about=find_raced_moment(timeline.scenario, f"{one.combatant} step {one.step}"),
        rival=find_raced_moment(timeline.scenario, f"{other.combatant} step {other.step}"),
        wording=f"Who fires first: {one.combatant} or {other.combatant}?",
    )
    return [question]


def exercises(given: Scenario) -> list[Question]:
    """Questions on the steps that get done, and last on who fires first."""
    timeline = simulate(given)
    questions: list[Question] = []
    # Sorted by step number, since the order of time would give away who is first.
    for step in sorted(timeline.steps, key=lambda step: step.step):
        if step.status is Status.DONE and step.spans and not step.standing_order:
            questions += _about(timeline, step)
    race = _who_fires_first(timeline)
    known = numbers(given)
    return [_with_dial(question, known) for question in questions[: MOST_QUESTIONS - len(race)] + race]


def worksheet(given: Scenario) -> str:
    """A page to print: the situation, the questions, the rules that they need, and a key."""
    timeline = simulate(given)
    questions = exercises(given)
    cited = {note.rule for step in timeline.steps for note in step.bill.working}
    cited |= {note.rule for question in questions for note in question.working()}
    title = "Worksheet"
    if given.title:
        title = f"{given.title}: worksheet"
    rules = [number for number in figures.rulebook() if number in cited]
    parts = [
        tag("h1", title) + situation(timeline),
        markup.heading("Predict") + tag("ol", *map(_with_a_blank, questions)),
        markup.heading("The rules that you need") + tag("div", *map(_in_brief, rules), css="rs-two"),
        tag("section", tag("h1", "Answer key"), tag("ol", *map(_with_its_working, questions)), css="rs-key"),
    ]
    return page(title, parts)


def _with_a_blank(question: Question) -> Markup:
    return tag("li", question.prompt, " ", tag("span", css="rs-blank"), css="rs-question")


def _with_its_working(question: Question) -> Markup:
    return tag("li", tag("b", question.solution), markup.notes(question.working()))


def _in_brief(number: str) -> Markup:
    wording = (f" {note.words} " + markup.mark(note) for note in rule(number).notes)
    return tag("p", tag("b", f"{figures.rulebook()[number].title}."), *wording)
