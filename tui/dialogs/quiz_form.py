"""The form in which the user predicts the numbers of the next step."""

from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from perceptron.errors import InputError
from perceptron.number_format import parse_number
from perceptron.quiz.question import Question
from perceptron.quiz.questions import generate_questions
from perceptron.training.snapshot import Step
from tui.app_state import AppState
from tui.dialogs.base import KeepDialogOpen
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField
from tui.formatting.quiz import format_given_values, format_solution

LABEL_AND_HINT_WIDTH = 60  # the cells that a label and its hint share in 80 columns
MAX_LABEL_WIDTH = 25
CHECK_LABEL = "goes on, then checks"


class QuizResult(NamedTuple):
    is_correct: bool
    feedback: str


class QuizForm(FormDialog[QuizResult]):
    """Asks the questions about `step`. Submitting the same wrong answers twice reveals the solution."""

    def __init__(self, state: AppState, step: Step) -> None:
        self._step = step
        self._questions = list(generate_questions(step, state.problem))
        self._rejected_values: FormValues | None = None
        label_width = min(MAX_LABEL_WIDTH, max(cell_len(question.label) for question in self._questions))
        hints = [question.hint or question.method for question in self._questions]
        # A hint that would be truncated beside its fields is shown once, above them.
        long_hints = dict.fromkeys(
            hint for hint in hints if cell_len(hint) > LABEL_AND_HINT_WIDTH - label_width
        )
        fields = [
            FormField(
                question.name,
                help_text="" if hint in long_hints else hint,
                label=question.label,
                is_required=True,
            )
            for question, hint in zip(self._questions, hints, strict=True)
        ]
        super().__init__(
            state,
            f"Predict step {step.number:,}",
            fields,
            self._grade_answers,
            intro=[
                *format_given_values(step, self._questions),
                *(Text(hint, "dim") for hint in long_hints),
            ],
            submit_label=CHECK_LABEL,
            input_width=12,
            is_docked=True,
        )

    def handle_field_change(self, field: FormField) -> None:
        super().handle_field_change(field)
        self.submit_label = CHECK_LABEL

    async def _grade_answers(self, values: FormValues) -> QuizResult:
        """Return the result, or raise KeepDialogOpen with feedback beside each field if any is wrong."""
        wrong_fields = []
        for question, field in zip(self._questions, self.fields, strict=True):
            feedback = _check_answer(question, values[field.name])
            field.feedback = Text(feedback, "bad") if feedback else Text("✓ correct", "good")
            if feedback:
                wrong_fields.append(field)
        if not wrong_fields:
            feedback = "All correct!" if self._rejected_values is None else "Correct this time."
            return QuizResult(is_correct=True, feedback=feedback)
        if values == self._rejected_values:
            worked_solutions = {question.name: question.solution for question in self._questions}
            solutions = [
                worked_solutions[field.name] or format_solution(self._step, field.name, field.label)
                for field in wrong_fields
            ]
            return QuizResult(is_correct=False, feedback=f"The working: {'; '.join(solutions)}.")
        self._rejected_values = values
        self.submit_label = "again shows the working"
        self.current_field = wrong_fields[0]
        raise KeepDialogOpen


def _check_answer(question: Question, text: str) -> str:
    """Return what is wrong with the answer `text`, followed by the method, or "" if it is correct."""
    try:
        feedback = question.check_answer(parse_number(text)) if text.strip() else "Not answered."
    except InputError as error:
        feedback = f"{error}."
    if feedback and question.method not in feedback:
        return f"{feedback} ({question.method})"
    return feedback
