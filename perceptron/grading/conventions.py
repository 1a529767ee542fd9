"""Other conventions and common bugs, each as a run that a program's log can be compared with."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, permutations
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.grading.misconceptions import (
    ERROR_MISCONCEPTIONS,
    SCORE_MISCONCEPTIONS,
    UPDATE_MISCONCEPTIONS,
    Misconception,
)
from perceptron.grading.program_log import Cadence
from perceptron.grading.step_calculation import StepCalculation, Weights, apply_updates, is_update_step
from perceptron.messages import join_messages, mention_option
from perceptron.number_format import format_exact
from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run

MAX_PERMUTED_ROWS = 5
MAX_SIMULATED_EPOCH_LENGTH = 200  # for a log by epoch; bugs are simulated in plain Python
MAX_OPTION_LENGTH = 60
Options = dict[str, str]


class Checkpoint(NamedTuple):
    step: int
    weights: Weights


CheckpointSource = Callable[[Cadence], Iterator[Checkpoint]]  # starts with the initial weights


class Convention(NamedTuple):
    name: str
    description: str  # the subject of a sentence; it may refer to options
    iter_checkpoints: CheckpointSource


def iter_run_checkpoints(
    problem: TrainingProblem, changes: dict[int, ManualChange], cadence: Cadence
) -> Iterator[Checkpoint]:
    """Yield the initial weights, then the weights wherever a program with `cadence` would print them."""
    run = Run(problem, changes, record_curve=False)
    yield Checkpoint(0, run.state.model.values)
    while not run.is_finished:
        step, update_count = run.step, run.state.updates
        run.seek(run.find_epoch_boundary(step, 1) if cadence == "epoch" else step + 1)
        if run.step == step:
            return
        if cadence != "update" or run.state.updates > update_count:
            yield Checkpoint(run.step, run.state.model.values)


def remove_limits(problem: TrainingProblem, record_count: int) -> TrainingProblem:
    """Return `problem` with enough epochs for `record_count` records, past its own limit or a cycle."""
    epochs = max(record_count + 1, problem.settings.epochs or 0, problem.learner.default_epochs)
    return problem.replace_settings(replace(problem.settings, epochs=epochs, updates=None))


def iter_conventions(problem: TrainingProblem) -> Iterator[Convention]:
    """Yield each single difference from `problem`, then each with another tie rule or in floats."""
    tie_variations = list(_iter_tie_variations(problem))
    for name, options in tie_variations:
        yield from _iter_setting_convention(problem, name, options)
    for tie_options in [{}, *(options for _, options in tie_variations)]:
        for name, options in _iter_setting_variations(problem):
            yield from _iter_setting_convention(problem, name, options | tie_options)
        if varied := _apply_options(problem, tie_options):
            for misconception in (*SCORE_MISCONCEPTIONS, *UPDATE_MISCONCEPTIONS, *ERROR_MISCONCEPTIONS):
                description = f"A program with this bug, {misconception.name},"
                if tie_options:
                    description += " and with " + _describe_options(tie_options)
                yield Convention(
                    misconception.name, description, partial(_simulate_bug, varied, misconception)
                )
    if len(problem.dataset) <= MAX_PERMUTED_ROWS:
        for order in permutations(map(str, range(1, len(problem.dataset) + 1))):
            yield from _iter_setting_convention(
                problem, "another order of the rows", {"order": ",".join(order)}
            )


def _iter_tie_variations(problem: TrainingProblem) -> Iterator[tuple[str, Options]]:
    """Yield the names and options of the conventions that differ only at a score of 0."""
    ties = []
    if problem.learner.is_mistake_driven:
        ties = [tie for tie in ("negative", "positive", "mistake") if tie != problem.settings.tie]
    yield from (("tie rule", {"tie": tie}) for tie in ties)
    if problem.is_exact:
        yield "rounding at a tie", {"float": "on"}
        yield from (("tie rule", {"tie": tie, "float": "on"}) for tie in ties)


def _iter_setting_variations(problem: TrainingProblem) -> Iterator[tuple[str, Options]]:
    """Yield the names and options of the other conventions that a setting can express."""
    rate = problem.settings.rate
    yield "doubled rate", {"rate": format_exact(2 * rate)}
    yield "forgotten rate", {"rate": "1"}
    yield "halved rate", {"rate": format_exact(rate / 2)}
    yield "forgotten bias in the update", {"fixed-bias": "on"}
    yield "forgotten bias", {"no-bias": "on", "bias": "0"}
    yield "batch for single updates", {"batch": "on"}
    yield "single updates for a batch", {"batch": "off"}
    yield "forgotten margin", {"margin": ""}
    if problem.is_single_neuron:
        yield "another start", {"weights": ",".join("0" for _ in problem.input_names), "bias": "0"}
    reversed_order = ",".join(map(str, range(len(problem.dataset), 0, -1)))
    for order in ("given", reversed_order, "shuffle-once", "shuffle"):
        yield "another order of the rows", {"order": order}


def _apply_options(problem: TrainingProblem, options: Options) -> TrainingProblem | None:
    """Return `problem` with `options`, or None if its learner does not accept them."""
    if not options.keys() <= problem.learner.get_supported_settings(problem.settings):
        return None
    try:
        return problem.replace_settings(problem.settings.with_options(options))
    except InputError:
        return None


def _iter_setting_convention(problem: TrainingProblem, name: str, options: Options) -> Iterator[Convention]:
    """Yield the convention that `options` express, unless they are invalid or change nothing."""
    varied = _apply_options(problem, options)
    if varied is not None and varied is not problem:
        description = "A run with " + _describe_options(options) + f" ({name})"
        yield Convention(name, description, partial(iter_run_checkpoints, varied, {}))


def _describe_options(options: Options) -> str:
    mentions: list[str] = []
    for name, value in options.items():
        if value in ("off", ""):
            mentions.append("no " + mention_option(name))
        elif len(value) > MAX_OPTION_LENGTH:
            mentions.append(
                mention_option(name, f"{value[:20].rpartition(',')[0]},...,{value.rpartition(',')[2]}")
            )
        else:
            mentions.append(mention_option(name, True if value == "on" else value))
    return join_messages(mentions, " ")


def _simulate_bug(problem: TrainingProblem, bug: Misconception, cadence: Cadence) -> Iterator[Checkpoint]:
    """Yield the checkpoints of a program that has `bug` at every step, until an epoch has no update."""
    run = Run(problem)
    sampler, weights, epoch_length = run.trainer.sampler, run.state.model.values, run.epoch_length
    yield Checkpoint(0, weights)
    if cadence == "epoch" and epoch_length > MAX_SIMULATED_EPOCH_LENGTH:
        return
    pending: list[StepCalculation] = []
    last_update_step = 0
    for step in count(1):
        rows, position = sampler.get_row_order(step - 1)
        rate = problem.learner.compute_rate(step - 1, run.state.rate)
        calculation = _inject_bug(
            StepCalculation.from_weights(problem, int(rows[position]), rate, weights), bug
        )
        if calculation.calls_for_update:
            pending.append(calculation)
        has_updated = bool(pending) and is_update_step(problem, step)
        if has_updated:
            weights = apply_updates(
                weights, pending, UPDATE_MISCONCEPTIONS.get(bug, lambda term: term.change)
            )
            pending, last_update_step = [], step
        is_epoch_end = step % epoch_length == 0
        if {"step": True, "update": has_updated, "epoch": is_epoch_end}[cadence]:
            yield Checkpoint(step, weights)
        if is_epoch_end and last_update_step <= step - epoch_length:
            return


def _inject_bug(calculation: StepCalculation, bug: Misconception) -> StepCalculation:
    """Return `calculation` with the score or the error that `bug` gives, if it affects either."""
    if bug in SCORE_MISCONCEPTIONS:
        biases = [unit.bias for unit in calculation.model.output_units]
        return calculation.replace_scores(
            list(map(SCORE_MISCONCEPTIONS[bug], calculation.prediction.scores, biases))
        )
    if bug in ERROR_MISCONCEPTIONS:
        return replace(calculation, error_override=ERROR_MISCONCEPTIONS[bug](calculation))
    return calculation
