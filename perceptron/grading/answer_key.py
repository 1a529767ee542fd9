"""The correct steps of one sheet, and the table formats in which they may be handed in."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice
from math import nan

from perceptron.grading.table_format import TableFormat
from perceptron.homework.gradability import check_gradable
from perceptron.io.export.worksheet import get_step_limit
from perceptron.training.run import Run
from perceptron.training.snapshot import Step

MAX_REQUIRED_STEPS = 5000  # beyond this, only the steps that were handed in are graded


class AnswerKey:
    def __init__(self, run: Run) -> None:
        check_gradable(run.problem)
        self.problem, self.changes = run.problem, run.history.changes
        self._remaining_steps = Run(self.problem, self.changes).iter_steps()
        self._cached_steps: list[Step] = []

    @cached_property
    def csv_format(self) -> TableFormat:
        return TableFormat(self.problem, human_readable=False)

    @cached_property
    def worksheet_format(self) -> TableFormat:
        return TableFormat(self.problem, human_readable=True)

    @cached_property
    def opening_steps(self) -> list[Step]:
        """The first three listed steps, which are enough to tell the sheets of a class apart."""
        return list(islice((step for step in self.iter_steps() if step.is_listed), 3))

    @cached_property
    def first_score(self) -> float:
        """The first score of the first listed step; NaN if there is none, or it is beyond float64."""
        scores = (step.prediction.scores[0] for step in self.opening_steps[:1])
        return next((float(score) for score in scores if -1e300 < score < 1e300), nan)

    @cached_property
    def required_step_count(self) -> int:
        """How many steps a program must run; 0 if the run has no limit and does not converge."""
        run, settings = Run(self.problem, self.changes, record_curve=False), self.problem.settings
        run.seek()
        return run.step if settings.has_explicit_limit or run.outcome == "converged" else 0

    def iter_steps(self, min_last_step: int = 0) -> Iterator[Step]:
        """Yield the steps of a worksheet, continuing to step `min_last_step` if the run goes that far."""
        last_step = max(min_last_step, min(get_step_limit(self.problem), MAX_REQUIRED_STEPS))
        for index in count():
            if index == len(self._cached_steps) < last_step:
                self._cached_steps += islice(self._remaining_steps, 1)
            if index >= min(last_step, len(self._cached_steps)):
                return
            yield self._cached_steps[index]
