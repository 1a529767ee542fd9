"""The documents of a homework: each student's sheet as Markdown, CSV and PDF, and the class's key."""

from collections.abc import Iterator, Mapping

from perceptron.homework.rubric import generate_rubric_section
from perceptron.homework.student import Student
from perceptron.homework.text_grid import CLASS_MARKERS, OVERLAP_MARKER, generate_text_grid
from perceptron.io.export.csv_escaping import format_csv_line
from perceptron.io.export.step_table import StepTable, iter_listed_steps
from perceptron.io.export.worksheet import (
    describe_result,
    escape_markdown,
    generate_markdown_table,
    generate_steps_table,
    generate_worksheet,
)
from perceptron.io.export.worksheet_axes import WorksheetAxes, build_axes
from perceptron.io.export.worksheet_pdf import PdfSheet
from perceptron.number_format import format_compact, format_exact
from perceptron.training.presentation import uses_bipolar_notation, uses_margin_form
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run


def render_markdown_sheet(problem: TrainingProblem, student: Student) -> str:
    """Return the blank sheet of `student`, with a text grid if `problem` can be plotted."""
    parts = list(generate_worksheet(Run(problem), filled=False, student=student.name))
    if axes := build_axes(problem):
        parts += _generate_grid_section(axes)
    parts += generate_rubric_section(problem)
    parts.append("\nHand in this file with the table of steps filled in, or the CSV file of the same name.")
    if not uses_bipolar_notation(problem):
        parts.append(" In the CSV file, the target is under `wanted` and the prediction under `says`.")
    elif not uses_margin_form(problem):
        parts.append(" In the CSV file, the prediction is under `says`.")
    return "".join(parts) + "\n"


def render_csv_sheet(problem: TrainingProblem) -> str:
    """Return the blank table of steps as CSV, in the notation of the Markdown sheet."""
    table = StepTable(problem, human_readable=uses_bipolar_notation(problem))
    blank_cells = [""] * len(table.computed_columns)
    rows = [table.format_input_cells(step) + blank_cells for step in iter_listed_steps(Run(problem))]
    computed_columns = ["says" if name == "prediction" else name for name in table.computed_columns]
    text = "".join(map(format_csv_line, [table.input_columns + computed_columns, *rows]))
    # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
    return text if text.isascii() else "\ufeff" + text


def build_pdf_sheet(problem: TrainingProblem, student: Student) -> PdfSheet:
    """Return the blank sheet of `student` for printing. Its ID or stem tells namesakes apart."""
    suffix = student.identifier or student.stem
    title = student.name if suffix == student.name else f"{student.name} ({suffix})"
    markdown = "".join(generate_worksheet(Run(problem), filled=False, student=title))
    return PdfSheet(markdown, build_axes(problem), "".join(generate_rubric_section(problem)), footer=title)


def generate_class_key(runs: Mapping[Student, Run]) -> Iterator[str]:
    """Yield the Markdown answers for a class. `runs` has each student's run at its last step."""
    first_problem = next(iter(runs.values())).problem
    format_number = format_exact if first_problem.is_exact else format_compact
    summary_rows = (
        [
            escape_markdown(student.stem),
            ", ".join(map(format_number, run.problem.initial_values)),
            ", ".join(map(format_number, run.state.model.values)),
            "yes" if run.outcome == "converged" else "no",
        ]
        for student, run in runs.items()
    )
    yield f"# Key: {escape_markdown(first_problem.dataset.name)}\n\n"
    yield from generate_markdown_table(["sheet", "start", "last weights", "converged"], summary_rows)
    for student, run in runs.items():
        title = student.name if student.name == student.stem else f"{student.name} ({student.stem})"
        yield f"\n## {escape_markdown(title)}\n\n"
        yield from generate_steps_table(Run(run.problem), filled=True, format_number=format_number)
        yield f"\n{describe_result(run) if first_problem.is_exact else describe_result(run, format_compact)}"


def _generate_grid_section(axes: WorksheetAxes) -> Iterator[str]:
    grid = "".join(generate_text_grid(axes))
    legend = ", ".join(
        f"{marker} is {escape_markdown(name)}"
        for marker, name in zip(CLASS_MARKERS, axes.class_labels, strict=False)
    )
    yield f"\n## Grid\n\n{axes.instruction} "
    yield f"The horizontal axis is {escape_markdown(axes.x_name)}, "
    yield f"and the vertical axis is {escape_markdown(axes.y_name)}; {legend}."
    if OVERLAP_MARKER in grid:
        yield f" A \\{OVERLAP_MARKER} is where rows of different classes meet."
    yield f"\n\n```\n{grid}```\n"
