"""The role that each column of a table of steps has in the rubric."""

from enum import Enum, auto

from perceptron.io.export.step_table import StepTable
from perceptron.training.problem import TrainingProblem


class Role(Enum):
    MAPPED_INPUT = auto()  # an activation that the output units take as an input
    SCORE = auto()
    PROBABILITY = auto()
    MARGIN = auto()
    UPDATE_FLAG = auto()
    PREDICTION = auto()
    ERROR = auto()
    WEIGHT = auto()
    SCRATCH = auto()  # any other intermediate result; it is not graded


DECISION_ROLES = (Role.PROBABILITY, Role.MARGIN, Role.UPDATE_FLAG, Role.PREDICTION, Role.ERROR)
_ROLES_BY_HEADING = {
    "score": Role.SCORE,
    "probability": Role.PROBABILITY,
    "y·score": Role.MARGIN,
    "update": Role.UPDATE_FLAG,
    "says": Role.PREDICTION,
    "prediction": Role.PREDICTION,
    "error": Role.ERROR,
}


class TableFormat:
    """The columns of a worksheet if `human_readable`, and otherwise those of the CSV export."""

    def __init__(self, problem: TrainingProblem, *, human_readable: bool) -> None:
        self.table = StepTable(problem, human_readable=human_readable)
        mapped_input_names = problem.learner.list_unit_inputs()[-1][1]
        weight_count = len(self.table.weight_columns)
        self.roles = [
            _ROLES_BY_HEADING.get(
                heading.partition("(")[0],
                Role.MAPPED_INPUT if heading in mapped_input_names else Role.SCRATCH,
            )
            for heading in self.table.computed_columns[:-weight_count]
        ]
        self.roles += [Role.WEIGHT] * weight_count

    def list_headings(self, role: Role) -> list[str]:
        """Return the headings of the computed columns that have `role`."""
        pairs = zip(self.table.computed_columns, self.roles, strict=True)
        return [heading for heading, column_role in pairs if column_role is role]
