"""Finding whose a submitted file is, from its path.

What the LMS declares comes first, since a student chooses the file's own name but not the LMS's prefix.
"""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.grading.uploads import Upload
from perceptron.homework.student import Student, fold_case, split_name
from perceptron.text_format import quote_text

# Moodle: "Full Name_32_assignsubmission_file", as a directory or as the start of a file's name.
_MOODLE_PREFIX = re.compile(r"(?P<name>[^_]*)_(?P<id>\d+)_assignsubmission_")
# Canvas: "familygiven_LATE_userid_fileid_original.csv"; a text entry has "text.html" after the user ID.
_CANVAS_PREFIX = re.compile(r"(?P<name>[^_ ]+?)(?:_LATE|_late)?_(?P<id>\d+)_(?:\d+_|(?:text|link)\.html$)")


class _NameForms(NamedTuple):
    word_sets: list[frozenset[str]]  # of the name, and of the file stem
    joined: set[str]  # the name's words run together, starting from each word in turn


class StudentFinder:
    def __init__(self, students: Sequence[Student]) -> None:
        self._forms = {student: _build_name_forms(student) for student in students}

    def find_by_path(self, upload: Upload) -> list[Student]:
        """Return the students whom the path of `upload` may name: by LMS prefix, directory or file name.

        Raises InputError if the LMS names someone who is not on the roster.
        """
        for part in PurePath(upload.path).parts:
            if match := _MOODLE_PREFIX.match(part):
                return self._find_by_prefix(match, [s for s in self._forms if s.moodle_id == match["id"]])
        if match := _CANVAS_PREFIX.match(upload.file_name):
            by_id = [student for student in self._forms if student.canvas_id == match["id"]]
            # Canvas lower-cases the name, so "Week_1_2_Ann.csv" is an ordinary file name.
            if by_id or match["name"] == match["name"].lower():
                return self._find_by_prefix(match, by_id)
        for text in (*upload.directories, PurePath(upload.file_name).stem):
            if students := self.find_by_text(text):
                return students
        return []

    def find_by_text(self, text: str) -> list[Student]:
        """Return the students whose whole name is in `text`, in any order, with or without accents.

        The one whose file stem is exactly `text` comes first, followed only by namesakes.
        """
        folded = fold_case(text)
        if exact := [student for student in self._forms if fold_case(student.stem) == folded]:
            return exact + [s for s in self._forms if fold_case(s.name) == folded and s not in exact]
        words = set(split_name(text))
        matched_words: dict[Student, frozenset[str]] = {}
        for student, forms in self._forms.items():
            for word_set in forms.word_sets:
                if word_set and word_set <= words:
                    matched_words[student] = word_set
            if forms.joined & words:
                matched_words.setdefault(student, forms.word_sets[0])
        # A file named for Ann Lee is not Ann's, but one named for Ann may be from a second Ann.
        return [
            student
            for student, own in matched_words.items()
            if not any(own < more and other.name != student.name for other, more in matched_words.items())
        ]

    def _find_by_prefix(self, prefix: re.Match[str], by_id: list[Student]) -> list[Student]:
        """Return `by_id` if the roster has the LMS's ID, or else the students with the name in `prefix`."""
        if by_id:
            return by_id
        joined_name = "".join(split_name(prefix["name"]))
        by_name = [student for student, forms in self._forms.items() if joined_name in forms.joined]
        if not by_name:
            raise InputError(
                f"the LMS names its owner as {quote_text(prefix['name'])}, ID {prefix['id']}, "
                "who is not on the roster"
            )
        return [student for student in by_name if prefix["id"] in student.roster_cells.values()] or by_name


def _build_name_forms(student: Student) -> _NameForms:
    words = split_name(student.name)
    rotations = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return _NameForms([frozenset(words), frozenset(split_name(student.stem))], rotations)
