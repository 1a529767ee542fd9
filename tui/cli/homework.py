"""The `homework` command: write a different sheet for each student on a roster."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from perceptron.errors import InputError
from perceptron.grading.uploads import read_file
from perceptron.homework.assignment import Assignment, assign_variants, render_files
from perceptron.homework.directory import (
    CLASS_KEY_FILE,
    KEYS_DIRECTORY,
    PDF_FILE,
    PRIVATE_NAMES,
    SHEETS_DIRECTORY,
    list_unrecorded_files,
)
from perceptron.homework.output_directory import OutputDirectory
from perceptron.homework.roster import MAX_ROSTER_BYTES, read_roster
from perceptron.homework.variants import VariantGenerator
from perceptron.io.export.pdf_fonts import choose_fonts
from perceptron.io.export.worksheet_axes import build_axes
from perceptron.io.input_paths import get_input_paths
from perceptron.loading import GENERATED_DATASET_NAMES, is_built_in
from perceptron.text_format import format_count, format_list, sanitize_text
from tui.cli.output import print_notice
from tui.cli.run_loading import get_argument_paths, load_run, parse_run_options


def run_command(options: Namespace) -> int:
    """Write the sheets and keys for `options.roster` to the directory `options.output`."""
    path = Path(options.output).expanduser()
    directory = OutputDirectory(path, "homework", list_unrecorded_files)
    directory.check_usable(overwrite=options.force)
    if options.data == "-" == options.roster:
        raise InputError("standard input can be DATA or --roster, but not both")
    roster_source = read_file(options.roster, MAX_ROSTER_BYTES)
    name_columns = (
        [column.strip() for column in options.name_columns.split(",")] if options.name_columns else []
    )
    roster = read_roster(roster_source, name_columns)
    problem = load_run(options).problem
    generator = VariantGenerator(
        problem,
        parse_run_options(options).settings,
        has_synthetic_data=is_built_in(options.data) and options.data.lower() in GENERATED_DATASET_NAMES,
    )
    assignment = assign_variants(roster.students, generator, directory)
    directory.replace_files(
        render_files(assignment, path),
        input_paths=[
            *get_input_paths(problem),
            *get_argument_paths(options),
            roster_source.path or Path("/dev/stdin"),
        ],
        private_names=PRIVATE_NAMES,
        fingerprint=generator.compute_fingerprint(),
    )

    for note in (*roster.notes, *generator.notes, *_iter_assignment_notes(assignment)):
        print_notice(note)
    workload = next(iter(assignment.variants.values())).workload
    summary = (
        f"Wrote {format_count(len(roster.students), 'sheet')} of {format_count(workload.step_count, 'step')} "
        f"and {format_count(workload.update_count, 'update')} to {path / SHEETS_DIRECTORY}, "
        f"and to {path / PDF_FILE} for printing."
    )
    print(sanitize_text(summary))
    print(sanitize_text(f"Keep {path / KEYS_DIRECTORY} and {path / CLASS_KEY_FILE} to yourself."))
    return 0


def _iter_assignment_notes(assignment: Assignment) -> Iterator[str]:
    """Yield what the teacher should know about `assignment` before handing it out."""
    students = assignment.listed
    if not build_axes(assignment.variants[students[0]].run.problem):
        yield "The sheets have no grid, which needs two features and a few classes."
    if renamed := [
        f"{student.stem} for {student.name}" for student in students if student.name != student.stem
    ]:
        yield f"Some files are named differently: {format_list(renamed)}."
    if assignment.kept_stems:
        new_stems = [student.stem for student in students if student.stem not in assignment.kept_stems]
        added = f"New: {format_list(new_stems)}." if new_stems else "None is new."
        yield f"Kept {format_count(len(assignment.kept_stems), 'earlier sheet')} unchanged. {added}"
    if assignment.unlisted:
        stems = format_list([student.stem for student in assignment.unlisted])
        yield f"No longer on the roster, but their sheets and keys stay: {stems}."
    if assignment.replaced_count:
        yield f"Replaced {format_count(assignment.replaced_count, 'sheet')} from other data or settings."
    missing_letters = choose_fonts("".join(student.name for student in students)).missing_letters
    if unprintable := [student.name for student in students if missing_letters & set(student.name)]:
        yield (
            f"No installed font has every letter of {format_list(unprintable)}, so {PDF_FILE} shows boxes. "
            "Install a font for that script, such as Noto, and repeat this command with --force."
        )
