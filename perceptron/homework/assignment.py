"""Assigning a variant to each student, and keeping the sheets that were already handed out."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from perceptron.errors import InputError
from perceptron.homework.directory import (
    CLASS_KEY_FILE,
    PDF_FILE,
    ROSTER_FILE,
    list_student_files,
    load_key,
    read_students,
    render_roster,
)
from perceptron.homework.output_directory import OutputDirectory
from perceptron.homework.sheet import (
    build_pdf_sheet,
    generate_class_key,
    render_csv_sheet,
    render_markdown_sheet,
)
from perceptron.homework.student import Student, create_unique_stems, split_name
from perceptron.homework.variants import Variant, VariantGenerator
from perceptron.io.export.worksheet import generate_worksheet
from perceptron.io.export.worksheet_pdf import render_pdf
from perceptron.io.saved_run.writer import serialize_run
from perceptron.training.run import Run


@dataclass(frozen=True)
class Assignment:
    variants: dict[Student, Variant]  # the roster's students in order, then `unlisted`
    kept_stems: set[str]  # of the sheets that the directory already has
    unlisted: list[Student]  # those who have a sheet but are no longer on the roster
    replaced_count: int  # earlier sheets that came from other data or settings

    @property
    def listed(self) -> list[Student]:
        return [student for student in self.variants if student not in self.unlisted]


def assign_variants(
    students: Sequence[Student], generator: VariantGenerator, directory: OutputDirectory
) -> Assignment:
    """Return a variant and a file stem for each of `students`.

    If `directory` has sheets from the same data and settings, their students keep them.
    """
    earlier_students = read_students(directory.path)
    earlier = _load_reusable_variants(earlier_students, generator, directory)
    matches = _match_students(students, list(earlier))
    new_indices = [index for index in range(len(students)) if index not in matches]
    new_stems = create_unique_stems(
        [students[index].name for index in new_indices], [student.stem for student in earlier]
    )
    new_variants = generator.generate_variants(len(new_indices), list(earlier.values()))

    by_index = dict(zip(new_indices, zip(new_stems, new_variants, strict=True), strict=True))
    by_index |= {index: (match.stem, earlier[match]) for index, match in matches.items()}
    variants = {
        replace(students[index], stem=by_index[index][0]): by_index[index][1] for index in sorted(by_index)
    }
    matched = set(matches.values())
    unlisted = {student: variant for student, variant in earlier.items() if student not in matched}
    return Assignment(
        variants | unlisted,
        kept_stems={student.stem for student in earlier},
        unlisted=list(unlisted),
        replaced_count=len(earlier_students) - len(earlier),
    )


def render_files(assignment: Assignment, directory: Path) -> dict[str, bytes]:
    """Return the content of every file of `assignment`, by its path relative to `directory`."""
    files = {}
    for student, variant in assignment.variants.items():
        problem = variant.run.problem
        texts = (
            render_markdown_sheet(problem, student),
            render_csv_sheet(problem),
            "".join(serialize_run(variant.run.take_snapshot(), {})),
        )
        for name, text in zip(list_student_files(student.stem), texts, strict=True):
            is_kept = student.stem in assignment.kept_stems and (directory / name).is_file()
            files[name] = (directory / name).read_bytes() if is_kept else text.encode()
    runs = {student: variant.run for student, variant in assignment.variants.items()}
    files[CLASS_KEY_FILE] = "".join(generate_class_key(runs)).encode()
    files[ROSTER_FILE] = render_roster(list(runs)).encode()
    files[PDF_FILE] = render_pdf(
        [build_pdf_sheet(runs[student].problem, student) for student in assignment.listed]
    )
    return files


def _load_reusable_variants(
    students: Sequence[Student], generator: VariantGenerator, directory: OutputDirectory
) -> dict[Student, Variant]:
    """Return the variants of `students` in `directory`, or {} if `generator` would not have made them."""
    recorded_fingerprint = directory.manifest.fingerprint
    if not students or recorded_fingerprint not in ("", generator.compute_fingerprint()):
        return {}
    variants = {
        student: Variant.from_problem(load_key(directory.path / list_student_files(student.stem)[-1]).problem)
        for student in students
    }
    if recorded_fingerprint:
        return variants
    # A release that wrote no fingerprint generated the whole class at once, and counted updates that
    # change no weight. Repeat that.
    try:
        regenerated = generator.generate_variants(len(students), min_weight_changes=0)
    except InputError:
        return {}
    is_same = set(map(_render_answers, regenerated)) == set(map(_render_answers, variants.values()))
    return variants if is_same else {}


def _render_answers(variant: Variant) -> str:
    return "".join(generate_worksheet(Run(variant.run.problem), filled=True))


def _match_students(students: Sequence[Student], earlier: Sequence[Student]) -> dict[int, Student]:
    """Return, by index in `students`, the same person in `earlier`: by ID and name, then by either one.

    Namesakes with no ID are matched in order. Only an LMS's ID matches a changed name, since any other
    may be a row number.
    """

    def sort_name(student: Student) -> Hashable:
        return tuple(sorted(split_name(student.name))) or student.name

    key_functions: list[Callable[[Student], Hashable]] = [
        lambda student: (student.identifier, student.name),
        lambda student: student.name,
        sort_name,
        lambda student: student.canvas_id or student.moodle_id or id(student),
    ]
    matches: dict[int, Student] = {}
    for get_key in key_functions:
        matched = set(matches.values())
        unmatched: dict[Hashable, list[Student]] = {}
        for student in earlier:
            if student not in matched:
                unmatched.setdefault(get_key(student), []).append(student)
        for index, student in enumerate(students):
            if index not in matches and (candidates := unmatched.get(get_key(student))):
                matches[index] = candidates.pop(0)
    return matches
