"""The rubric's criteria, as the sheet prints them and the grader applies them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from perceptron.io.export.worksheet import generate_markdown_table
from perceptron.training.presentation import uses_margin_form
from perceptron.training.problem import TrainingProblem


class Criterion(NamedTuple):
    name: str
    share: Fraction  # of the full mark


WEIGHTED_SUM = Criterion("weighted sum", Fraction(1, 4))
DECISION = Criterion("decision", Fraction(1, 4))
UPDATE = Criterion("update", Fraction(1, 2))
CRITERIA = (WEIGHTED_SUM, DECISION, UPDATE)


def generate_rubric_section(problem: TrainingProblem) -> Iterator[str]:
    """Yield the Markdown section that tells a student how a sheet on `problem` is marked."""
    if uses_margin_form(problem):
        decision_cells = "`y·score` and `update`"
    elif problem.learner.predicts_probabilities:
        decision_cells = "the probability, prediction and error"
    else:
        decision_cells = "the prediction and error"
    conditions = {
        WEIGHTED_SUM: ("all steps", "the score follows from your previous weights"),
        DECISION: ("all steps", f"{decision_cells} follow from your score"),
        UPDATE: (
            "steps where your weights change, or should",
            "the new weights are your previous ones plus the update that your score calls for",
        ),
    }
    rows = ([criterion.name, f"{criterion.share * 100}%", *conditions[criterion]] for criterion in CRITERIA)
    yield "\n## Marking\n\n"
    yield "Each step is checked against your own earlier numbers, so an error costs only its own step. "
    yield "A step with no score earns nothing. A blank weight or a dash means unchanged.\n\n"
    header = ["criterion", "share", "counted over", "a step earns it if"]
    yield from generate_markdown_table(header, rows, align_left=True)
