"""Rejecting lessons with a page that can never be passed."""

import re
from contextlib import nullcontext
from pathlib import Path

import pytest

from perceptron.errors import InputError
from tui.lesson_loading.discovery import find_lesson, load_lesson_directory
from tui.lessons.lesson import BUILT_IN_DIRECTORY, load_built_in_lessons


def test_built_in_lessons_pass_validation():
    assert [lesson.title for lesson in load_lesson_directory(str(BUILT_IN_DIRECTORY))] == [
        lesson.title for lesson in load_built_in_lessons()
    ]


@pytest.mark.parametrize(
    ("data", "task", "extra_toml", "expected_error"),
    [
        (
            "and",
            "Train it to the end.",
            "check = { weights = [-6, 5] }",
            "such as `t` or `o`, or check 'by-hand'",
        ),
        ("and", "Train it; `i` shows `x1`.", "check = { weights = [-6, 5] }", "no step"),
        (
            "and",
            "Go.",
            "check = { step = 1 }\n[[page]]\nsay = ''\ntask = 'On.'\ncheck = { weights = [-6, 5] }",
            "no step",
        ),
        ("and", "Train it.", "check = { weights = [0.1, 0.1] }", ""),
        ("and", "Use `t`.", "check = { weights = [-6, 5] }", ""),
        ("and", "Press t, for {0, 1}.", "check = { weights = [-6, 5] }", ""),
        ("and", "Tune it.", "check = { weights = [-6, 5], by-hand = true }", ""),
        ("and", "Train at rate 1.", "check = { weights = [1, 2], rate = 1 }", ""),
        ("and", "Get them all wrong.", "check = { wrong = 4 }", ""),
        ("and", "Use `t`.", "check = { wrong = 9 }", "the data has 4 rows"),
        ("and", "Use `o`.", "check = { wrong-now = '> 4' }", "at most 4 rows"),
        ("and", "Go.", "check = { rows = 5 }", "the data has 4 rows"),
        ("and", "Add one.", "check = { rows = 5, edited = true }", ""),
        ("and", "Go.", "settings = { split = 0.5 }\ncheck = { test-wrong = 3 }", "2 test rows"),
        ("and", "Go.", "check = { test-error = '< 0.5' }", "no test rows"),
        ("and", "Well?", "answer = '{test-error}'", "no test rows"),
        ("and", "Use `o`.", "check = { test-error = '< 0.5' }", ""),
        ("xor", "Well?", "answer = '{bound}'", "no line separates"),
        ("xor", "Go.", "check = { margin = '> 0' }", "no line separates"),
        ("xor", "Use `*`.", "check = { margin = '> 0' }", ""),
        ("digits", "Well?", "answer = '{radius}'", "it takes two classes"),
    ],
)
def test_only_unpassable_pages_are_rejected(data, task, extra_toml, expected_error):
    Path("mine.toml").write_text(
        f"title = 'T'\n[[page]]\ndata = '{data}'\nsay = ''\ntask = '{task}'\n{extra_toml}"
    )
    with pytest.raises(InputError, match=re.escape(expected_error)) if expected_error else nullcontext():
        assert find_lesson("mine.toml").pages
