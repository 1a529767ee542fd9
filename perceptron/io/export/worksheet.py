"""A worksheet in Markdown: blank for a student, or filled in with the answers."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import floor, log10

from perceptron.io.export.conventions import describe_conventions
from perceptron.io.export.step_table import StepTable, iter_listed_steps
from perceptron.models.metrics import Evaluation
from perceptron.models.model import Model
from perceptron.number_format import Number, format_exact
from perceptron.text_format import format_count
from perceptron.training.presentation import describe_rule, uses_bipolar_notation
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import UNLIMITED, Run
from perceptron.training.trials import is_seed_dependent

NumberFormatter = Callable[[Number], str]
MAX_WORKSHEET_STEPS = 200  # unless `epochs` or `updates` is set
MIN_DECIMAL_PLACES = 2
BLANK_NAME = "_" * 22
OUTCOME_DESCRIPTIONS = {
    "converged": "The run converged",
    "cycle": "The run was in a cycle when it stopped",
    "limit": "The run had not converged when it stopped",
    "diverged": "The run diverged",
    None: "The run has not converged yet",
}
_format_exact_or_ratio = partial(format_exact, ratio=True)


def get_step_limit(problem: TrainingProblem) -> int:
    """Return the last step that a worksheet for `problem` may list."""
    return UNLIMITED if problem.settings.has_explicit_limit else MAX_WORKSHEET_STEPS


def compute_weight_decimal_places(problem: TrainingProblem) -> int:
    """Return how many decimal places a student must keep in the float weights of `problem`.

    That is one more than the rate has, so that no update is lost in rounding, and another for hidden units,
    whose errors are smaller.
    """
    learner = problem.learner
    rate_places = -floor(log10(learner.compute_rate(0, learner.settings.rate)))
    extra_places = 2 if problem.initial_model.hidden_count else 1
    return max(MIN_DECIMAL_PLACES, rate_places + extra_places)


def generate_worksheet(run: Run, filled: bool, student: str = "") -> Iterator[str]:
    """Yield, in chunks, the worksheet for `run`, which is at step 0; with the answers if `filled`.

    A sheet for the named `student` omits the seed, from which the answers could be generated.
    """
    problem = run.problem
    table = StepTable(problem, human_readable=True, escape_text=escape_markdown)
    title = f"{'Answers' if filled else 'Worksheet'}: {escape_markdown(problem.dataset.name)}"
    if not student and is_seed_dependent(problem):
        title += f" (seed {problem.settings.seed})"
    yield f"# {title}\n\n"
    if not filled:
        yield f"Name: {escape_markdown(student) or BLANK_NAME}\n\n"

    yield "## Data\n\n"
    yield from _generate_data_section(problem, table)
    yield "\n## Start\n\n"
    yield from _generate_start_section(run, table)
    yield "\n## Conventions\n\n"
    yield from (f"- {convention}\n" for convention in describe_conventions(problem))
    yield "\n## Steps\n\n"
    yield " ".join(_list_step_instructions(problem, filled=filled)) + "\n\n"
    yield from generate_steps_table(run, filled=filled)
    yield "\n## Result\n\n"
    yield describe_result(run) if filled else " ".join(_list_result_questions(problem)) + "\n"


def _generate_data_section(problem: TrainingProblem, table: StepTable) -> Iterator[str]:
    """Yield the training rows of `problem`, and the class that each label of `table` stands for."""
    if len(problem.dataset) <= MAX_WORKSHEET_STEPS:
        header = table.input_columns[2:-1]  # the row number, the inputs and the target
        rows = (
            [
                str(index + 1),
                *map(format_exact, problem.inputs.get_row(index)),
                *table.format_target_cells(index),
            ]
            for index in range(len(problem.dataset))
        )
        yield from generate_markdown_table(header, rows)
    else:
        yield f"There are {len(problem.dataset):,} rows. The table of steps gives those that you need.\n"
    if not problem.learner.is_multiclass and not set(problem.class_names) <= {"-1", "0", "1", "+1"}:
        negative, positive = map(escape_markdown, problem.class_names)
        zero, one = table.format_label(0), table.format_label(1)
        yield f"\nHere {one} stands for {positive}, and {zero} for {negative}.\n"


def _generate_start_section(run: Run, table: StepTable) -> Iterator[str]:
    """Yield the initial weights and rate of `run`, and its manual changes."""
    yield from generate_markdown_table(table.weight_columns, [map(format_exact, run.state.model.values)])
    if "rate" in run.problem.learner.supported_settings:
        rate_name = "learning rate η" if uses_bipolar_notation(run.problem) else "learning rate"
        yield f"\nThe {rate_name} is {_format_exact_or_ratio(run.state.rate)}.\n"
    for step, change in sorted(run.history.changes.items()):
        if step and change.rate:
            yield f"After step {step} the rate becomes {_format_exact_or_ratio(change.rate)}.\n"
        if step and change.values:
            values = ", ".join(map(format_exact, change.values))
            yield f"After step {step} the weights and bias are set to {values}.\n"
        if change.row is not None:
            yield f"Step {step + 1} takes row {change.row + 1}, out of turn.\n"


def _list_step_instructions(problem: TrainingProblem, *, filled: bool) -> list[str]:
    """Return the sentences that precede the table of steps. A `filled` sheet needs none on rounding."""
    sentences = ["The weights and bias in each line are those after the step."]
    if problem.settings.mistakes_only:
        sentences.append("Only the steps that update are listed.")
        if problem.learner.settings.batch:
            sentences.append("An epoch's last row is listed too, if the weights change there.")
    if not problem.is_exact and not filled:
        places = compute_weight_decimal_places(problem)
        exception = f", but keep {places} in the weights" if places > MIN_DECIMAL_PLACES else ""
        sentences.append(f"Two decimal places are enough{exception}.")
    return sentences


def _list_result_questions(problem: TrainingProblem) -> list[str]:
    """Return the questions that end a blank worksheet."""
    questions = ["Has the run converged?"] if describe_rule(problem).convergence_condition else []
    result = "how many rows do they misclassify" if problem.has_classes else "what is their loss"
    questions.append(f"What are the last weights, and {result}?")
    if result_name := problem.learner.result_name:
        questions.append(f"Answer the same for the {result_name}'s weights.")
    return questions


def generate_steps_table(
    run: Run, filled: bool, format_number: NumberFormatter = format_exact
) -> Iterator[str]:
    """Advance `run`, yielding a Markdown table of its steps. Computed cells are blank unless `filled`."""
    table = StepTable(run.problem, format_number, human_readable=True, escape_text=escape_markdown)
    blank_cells = [""] * len(table.computed_columns)
    rows = (
        table.format_input_cells(step) + (table.format_computed_cells(step) if filled else blank_cells)
        for step in iter_listed_steps(run, get_step_limit(run.problem))
    )
    return generate_markdown_table(table.input_columns + table.computed_columns, rows)


def describe_result(run: Run, format_number: NumberFormatter = _format_exact_or_ratio) -> str:
    """Return a Markdown paragraph with the outcome, weights and error count of `run` at its current step."""
    problem, snapshot = run.problem, run.take_snapshot()

    def describe_model(model: Model, evaluation: Evaluation) -> str:
        pairs = zip(problem.parameter_names, model.values, strict=True)
        weights = ", ".join(f"{escape_markdown(name)} {format_number(value)}" for name, value in pairs)
        if not problem.has_classes:
            loss = format_number(evaluation.loss)
            return f"{weights}. Their loss, {problem.learner.loss.description}, is {loss}."
        return f"{weights}. They misclassify {format_count(evaluation.error_count, 'row')}."

    can_converge = describe_rule(problem).convergence_condition
    outcome = OUTCOME_DESCRIPTIONS[snapshot.outcome] if can_converge else "The run ended"
    sentences = [
        f"{outcome} in epoch {snapshot.epoch}, after {format_count(snapshot.updates, 'update')}.",
        f"Last weights: {describe_model(snapshot.model, snapshot.current_evaluation)}",
    ]
    if result_name := problem.learner.result_name:
        description = describe_model(snapshot.result_model, snapshot.result_evaluation)
        sentences.append(f"The {result_name}'s weights: {description}")
    return " ".join(sentences) + "\n"


def generate_markdown_table(
    header: list[str], rows: Iterable[Iterable[str]], *, align_left: bool = False
) -> Iterator[str]:
    """Yield the lines of a table. `header` is escaped here, and `rows` by the caller."""
    alignment = "---|" if align_left else "--:|"
    yield f"| {' | '.join(map(escape_markdown, header))} |\n|{alignment * len(header)}\n"
    for row in rows:
        yield f"| {' | '.join(row)} |\n"


def escape_markdown(text: str) -> str:
    """Return `text` escaped so that Markdown makes no formatting, link, formula or HTML of it."""
    text = re.sub(r"[\\`*_\[\]|#~$!@:]|(?<=www)\.", r"\\\g<0>", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
