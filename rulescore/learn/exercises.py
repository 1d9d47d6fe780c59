"""A scenario as a set of predictions, and as a worksheet. Give these only what the GM has given out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from markupsafe import Markup

from rulescore.core.model import figures
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Shot
from rulescore.core.numbers.catalogue import numbers
from rulescore.core.numbers.number import Number
from rulescore.core.rules.results.timeline import Lane, Status, StepResult, Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.views import markup
from rulescore.core.views.markup import tag
from rulescore.core.views.rule_text import rule
from rulescore.core.views.templating import page
from rulescore.learn.question import Dial, Find, Question, StepName
from rulescore.learn.situation import situation

MOST_QUESTIONS = 12


def _with_dial(question: Question, known: list[Number]) -> Question:
    number = next((each for each in known if each.matters and each.name.startswith(f"{question.about} ")), None)
    if number is None:
        return question
    dial = Dial(
        label=f"{number.title}, in {number.unit}" if number.unit else number.title,
        value=number.value,
        low=number.low,
        high=number.high,
        step=number.step,
        question_at=lambda value: replace(question, timeline=simulate(number.put(question.scenario, value))),
    )
    return replace(question, dial=dial)


def _about(timeline: Timeline, step: StepResult) -> Iterator[Question]:
    system, shot = timeline.system, step.source.act
    question = Question(
        timeline=timeline,
        # "Phase 1" would answer for most of a short fight.
        find=Find.LEFT if system.splits_turns and step.phase == 1 else Find.TURN,
        about=StepName(step.combatant, step.step),
        rule=system.timing_rule,
    )
    yield question
    # A shorter aim is hardly ever cut, so the step’s own words would be the answer.
    if isinstance(shot, Shot) and step.aim and shot.aim > 2:
        rule = "P7" if step.aim == shot.aim else "P9"
        yield replace(question, find=Find.AIM, rule="P8" if step.shots[-1].moving else rule)


def _first_shot(lane: Lane) -> StepResult | None:
    """The first that goes off or, if none does, the first that was meant."""
    meant = [step for step in lane.steps if isinstance(step.source.act, Shot)]
    return next((step for step in meant if step.shots), meant[0] if meant else None)


def _who_fires_first(timeline: Timeline) -> Iterator[Question]:
    """Between the first two enemies in the roster who mean to, which gives nothing away."""
    scenario, meant = timeline.scenario, list(filter(None, map(_first_shot, timeline.lanes)))
    foes = (step for step in meant[1:] if step.combatant in scenario.foes_of(meant[0].combatant))
    shots = [*meant[:1], *islice(foes, 1)]
    if len(shots) == 2 and any(step.shots for step in shots):
        one, other = (StepName(step.combatant, step.step) for step in shots)
        wording = f"Who fires first: {one.who} or {other.who}?"
        yield Question(timeline=timeline, find=Find.FIRST, about=one, rival=other, wording=wording)


def exercises(given: Scenario) -> list[Question]:
    timeline, known = simulate(given), numbers(given)
    done = [step for step in timeline.steps if step.status is Status.DONE and step.spans and not step.standing_order]
    # In order of time they would give away who is first.
    done.sort(key=lambda step: step.step)
    race = list(_who_fires_first(timeline))
    others = islice((each for step in done for each in _about(timeline, step)), MOST_QUESTIONS - len(race))
    return [_with_dial(question, known) for question in (*others, *race)]


def worksheet(given: Scenario) -> str:
    timeline, questions = simulate(given), exercises(given)
    cited = {note.rule for step in timeline.steps for note in step.bill.working}
    cited |= {note.rule for question in questions for note in question.working()}
    title = f"{given.title}: worksheet" if given.title else "Worksheet"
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
