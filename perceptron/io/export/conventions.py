"""The sentences that state a learning rule completely, so that a worksheet has only one right answer."""

from collections.abc import Iterator

from perceptron.number_format import format_exact
from perceptron.text_format import format_count
from perceptron.training.presentation import describe_rule, uses_bipolar_notation, uses_margin_form
from perceptron.training.problem import TrainingProblem

TIE_DESCRIPTIONS = {
    "negative": "The prediction is {positive} if {quantity} is above {threshold}, and otherwise {negative}.",
    "positive": "The prediction is {positive} if {quantity} is {threshold} or above, "
    "and otherwise {negative}.",
    "mistake": "The prediction is {positive} if {quantity} is above {threshold}, and {negative} if it is "
    "below. Exactly {threshold} is a tie, which is always a mistake. Write `tie` under `prediction`.",
}
MISTAKE_DESCRIPTIONS = {
    "negative": "`y·score` is below 0, or the score is 0 and y is +1",
    "positive": "`y·score` is below 0, or the score is 0 and y is -1",
    "mistake": "`y·score` is 0 or below",
}
ORDER_DESCRIPTIONS = {
    "given": "An epoch visits the rows in the order given.",
    "shuffle-once": "The rows were shuffled once; the table of steps has the order.",
    "shuffle": "The rows are shuffled for each epoch; the table of steps has the order.",
    "random-mistake": "Each step takes a random misclassified row; the table of steps has them.",
}


def describe_conventions(problem: TrainingProblem) -> Iterator[str]:
    """Yield, in Markdown, each convention that a student needs to compute the steps of `problem`."""
    rule = describe_rule(problem)
    yield f"`score = {rule.score}`"
    yield from rule.notes
    if uses_margin_form(problem):
        yield from _describe_margin_columns(problem)
    else:
        if problem.has_classes:
            yield _describe_prediction(problem)
        yield _describe_error(problem)
    yield from _describe_update(problem)
    yield from _describe_epoch(problem)


def _describe_margin_columns(problem: TrainingProblem) -> Iterator[str]:
    """Yield the instructions for the columns `y·score` and `update`."""
    settings = problem.learner.settings
    if settings.margin is None:
        yield f"A row is a mistake if {MISTAKE_DESCRIPTIONS[settings.tie]}."
    yield "Under `update`, write `yes` for a mistake, and otherwise `no`."


def _describe_prediction(problem: TrainingProblem) -> str:
    """Return the instruction for the column `prediction`."""
    if problem.learner.is_multiclass:
        return (
            "The prediction is the class with the highest score; on a tie, the one whose column comes first."
        )
    threshold = problem.decision_rule.threshold
    is_bipolar = uses_bipolar_notation(problem)
    return TIE_DESCRIPTIONS[problem.learner.settings.tie].format(
        positive="+1" if is_bipolar else "1",
        negative="-1" if is_bipolar else "0",
        quantity="the score" if threshold is None else "the probability",
        threshold=format_exact(problem.decision_rule.cutoff if threshold is None else threshold),
    )


def _describe_error(problem: TrainingProblem) -> str:
    """Return the instruction for the column `error`."""
    rule = describe_rule(problem)
    if rule.mistake_condition:
        return "On a mistake, `error` is +1 if the target is 1, and -1 if it is 0. Otherwise it is 0."
    is_formula = " - " in rule.error
    definition = f"`{rule.error}`" if is_formula else rule.error
    if rule.error_name == "error":
        return f"`error` is {definition}."
    return f"`{rule.error_name}`, which goes under `error`, is {definition}."


def _describe_update(problem: TrainingProblem) -> Iterator[str]:
    """Yield how and when the weights, the bias and the rate change."""
    learner, settings, rule = problem.learner, problem.learner.settings, describe_rule(problem)
    weight_symbol = "w" if rule.update.startswith("w ") else "weight"
    update = f"new {weight_symbol} = {rule.update}"
    if ", " not in update:  # an update with a comma is partly prose, and is not set as code
        update = f"`{update}`"
    yield f"{update} on a mistake; otherwise nothing changes." if uses_margin_form(problem) else update
    if not learner.has_bias:
        yield "There is no bias: its column stays 0."
    elif settings.fixed_bias:
        yield "The bias never changes."
    else:
        subject = "Each bias" if len(learner.unit_sizes) > 1 else "The bias"
        yield f"{subject} changes as a weight does, with an input of 1."
    if settings.momentum:
        yield "Before the first update, every previous change is 0."
    if settings.close_enough:
        errors = "errors are all" if learner.output_count > 1 else "error is"
        yield f"A row whose {errors} within ±{format_exact(settings.close_enough)} changes nothing."
    if settings.ease:
        yield f"After each {format_count(settings.ease, 'step')} the rate drops; the table of steps gives it."
    if settings.batch:
        yield (
            "This is a batch: the weights stay as they are until the epoch's last row. "
            "Then the changes from all its rows are added to them, as one update."
        )


def _describe_epoch(problem: TrainingProblem) -> Iterator[str]:
    """Yield the order in which an epoch visits the rows, and the condition for convergence."""
    order = problem.learner.settings.order
    if isinstance(order, str):
        yield ORDER_DESCRIPTIONS[order]
    else:
        yield f"An epoch visits rows {', '.join(map(str, order))}, in that order."
    if order == "random-mistake":
        yield "The run has converged when no row is misclassified."
    elif condition := describe_rule(problem).convergence_condition:
        yield f"The run has converged once {condition}. That pass counts as an epoch."
