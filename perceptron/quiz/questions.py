"""The questions that the quiz asks about a step before showing it."""

from collections.abc import Iterator
from dataclasses import replace

from perceptron.io.export.worksheet import MIN_DECIMAL_PLACES, compute_weight_decimal_places
from perceptron.learners.descriptions import UnitUpdate
from perceptron.learners.mlp import Network
from perceptron.number_format import Number, format_exact
from perceptron.quiz.error_patterns import (
    describe_error_formula,
    list_error_term_patterns,
    list_margin_patterns,
    list_score_patterns,
    list_weight_patterns,
)
from perceptron.quiz.network_questions import NetworkQuiz
from perceptron.quiz.question import Question
from perceptron.training.presentation import describe_rule, uses_margin_form
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import Step, WeightUpdate

MAX_WEIGHT_QUESTIONS = 3  # beside the one on the bias


def generate_questions(step: Step, problem: TrainingProblem) -> Iterator[Question]:
    """Yield questions on the score, the error and a few new weights of `step`.

    They are about the output unit or, with several classes, the unit of the target class. A network has
    questions of its own.
    """
    if isinstance(problem.learner, Network):
        yield from NetworkQuiz(step).generate_questions()
        return
    unit_index = step.target if problem.learner.is_multiclass else len(step.before.units) - 1
    weights, bias = step.before.units[unit_index]
    score = step.prediction.scores[unit_index - step.before.hidden_count]
    yield Question(
        name="score",
        label=f"score of {problem.class_names[unit_index]}" if problem.learner.is_multiclass else "score",
        expected=score,
        error_patterns=list_score_patterns(problem, weights, bias, score),
        method=f"score = {describe_rule(problem).score}.",
        is_exact=problem.is_exact,
    )
    if uses_margin_form(problem):
        yield Question(
            name="error",
            label="y·score",
            expected=step.margin,
            error_patterns=list_margin_patterns(step.margin),
            method="y times the score.",
            is_exact=problem.is_exact,
        )
    elif not problem.learner.is_multiclass:
        yield Question(
            name="error",
            label=describe_rule(problem).error_name,
            expected=step.error,
            error_patterns=list_error_term_patterns(problem, step.target, score, step.error),
            method=describe_error_formula(problem),
            is_exact=problem.is_exact,
        )
    yield from _generate_weight_questions(step, unit_index)


def _generate_weight_questions(step: Step, unit_index: int) -> Iterator[Question]:
    """Yield questions on a few weights of the unit at `unit_index`, and on its bias unless that is fixed."""
    problem, learner = step.problem, step.problem.learner
    updates = learner.iter_unit_updates(
        step.before, step.prediction, step.target, step.error if step.updated else 0
    )
    no_update = UnitUpdate(unit_index, 0, step.prediction.mapped_inputs)
    update = next((update for update in updates if update.unit_index == unit_index), no_update)
    first_index = sum(learner.unit_sizes[:unit_index])

    def build_question(offset: int, name: str, input_value: Number | None) -> Question:
        index = first_index + offset
        old, new = step.before.values[index], step.after.values[index]
        return _build_weight_question(step, WeightUpdate(index, name, old, update.error, input_value, new))

    # Of many weights, ask about a few that change and, if there is one, a weight whose input is 0.
    active = [offset for offset, value in enumerate(update.inputs) if value]
    inactive = [offset for offset, value in enumerate(update.inputs) if not value]
    if len(update.inputs) > MAX_WEIGHT_QUESTIONS:
        inactive = inactive[:1]
    input_names = learner.list_unit_inputs()[unit_index][1]
    for offset in sorted([*inactive, *active][:MAX_WEIGHT_QUESTIONS]):
        yield replace(
            build_question(offset, f"w({input_names[offset]})", update.inputs[offset]), weight_index=offset
        )
    if first_index + len(update.inputs) not in problem.fixed_bias_indices:
        yield replace(build_question(len(update.inputs), "bias", None), hint="the same, with an input of 1.")


def _build_weight_question(step: Step, update: WeightUpdate) -> Question:
    """Return the question on a weight's new value or, in batch mode, on this row's change to it."""
    problem = step.problem
    index, name, old, error, input_value, expected = update
    label = f"new {name}"
    if problem.learner.settings.batch:
        label, old, expected = f"change to {name}", 0, step.compute_delta(update)
    patterns = list_weight_patterns(problem, old=old, rate=step.rate, error=error, input_value=input_value)
    if step.error and not step.updated:  # the error is within `close_enough`, and may be applied anyway
        patterns.insert(
            0, patterns[0]._replace(value=old + step.compute_delta(update._replace(error=step.error)))
        )
    # The old weight is shown to four digits, so an answer can be no more precise than that.
    place_scale = 10.0 ** (MIN_DECIMAL_PLACES - compute_weight_decimal_places(problem))
    return Question(
        name=f"w{index}",
        label=label,
        expected=expected,
        error_patterns=patterns,
        method=_describe_weight_method(problem, is_bias=input_value is None),
        is_exact=problem.is_exact,
        tolerance_scale=min(1, place_scale + abs(float(old)) / 5),
    )


def _describe_weight_method(problem: TrainingProblem, *, is_bias: bool) -> str:
    """Return the update rule as a sentence, with the condition for it unless the error was asked for."""
    learner, rule = problem.learner, describe_rule(problem)
    method = f"new = {rule.update}"
    if learner.settings.batch:
        method = f"change = {rule.update.partition(' ')[2].removeprefix('+ ')}"
    if uses_margin_form(problem) or learner.is_multiclass:
        method = (
            f"If {rule.mistake_condition}, {method}" if rule.mistake_condition else f"On a mistake, {method}"
        )
    elif learner.settings.close_enough:
        method = f"If the error is beyond ±{format_exact(learner.settings.close_enough)}, {method}"
    return f"{method}, and the bias's input is 1." if is_bias else f"{method}."
