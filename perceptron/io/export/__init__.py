"""Text exports of a run: Python source, a CSV table of steps, and a worksheet or its answers."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from perceptron.errors import InputError
from perceptron.io.export.python import generate_python_source
from perceptron.io.export.step_table import generate_steps_csv
from perceptron.io.export.worksheet import generate_worksheet
from perceptron.io.export.worksheet_axes import build_axes
from perceptron.io.export.worksheet_pdf import PdfSheet, join_markdown, render_pdf
from perceptron.models.model import Model
from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run

EXPORT_SUFFIXES = {
    "python": ".py",
    "csv": "-steps.csv",
    "worksheet": "-worksheet.md",
    "answers": "-answers.md",
}


def generate_export(
    kind: str, problem: TrainingProblem, changes: dict[int, ManualChange], model: Model
) -> Iterable[str]:
    """Return, in chunks, the export `kind`: one of the keys of EXPORT_SUFFIXES.

    "python" exports `model`. The others train on `problem` from step 0, with the manual `changes` by step.
    """
    if kind == "python":
        return [generate_python_source(problem, model)]
    run = Run(problem, changes)
    return generate_steps_csv(run) if kind == "csv" else generate_worksheet(run, filled=kind == "answers")


def encode_export(kind: str, problem: TrainingProblem, chunks: Iterable[str], path: Path) -> Iterator[bytes]:
    """Yield the bytes to write to `path` for the `chunks` of the export `kind` of `problem`.

    A worksheet or its answers are typeset if `path` ends in .pdf. Everything else is UTF-8 text.
    """
    if path.suffix.lower() != ".pdf":
        yield from map(str.encode, chunks)
    elif kind in ("worksheet", "answers"):
        axes = build_axes(problem) if kind == "worksheet" else None
        yield render_pdf([PdfSheet(join_markdown(chunks), axes)])
    else:
        raise InputError(f"{path} is a PDF's name, but the {kind} export is text")
