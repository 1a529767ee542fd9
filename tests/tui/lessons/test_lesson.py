"""Parsing and playing lesson files that teachers write."""

import re
from pathlib import Path

import pytest

from perceptron.errors import InputError
from tests.tui.driver import run_app
from tests.tui.lessons.helpers import CUSTOM_LESSON
from tui.actions.lessons import start_lesson
from tui.lesson_loading.discovery import find_lesson


async def test_custom_lesson_can_be_completed():
    Path("days.csv").write_text("0,0\n1,1\n")
    Path("mine.toml").write_text(CUSTOM_LESSON)
    async with run_app() as user:
        start_lesson(user.state, find_lesson("mine.toml"))
        assert "There are 2 rows." in await user.press("v")
        assert "Done." in await user.press("G")


@pytest.mark.parametrize("weights", ["[2, 3]", '"2, 3"', '"2,3"', "[2.0, 3.0]"])
async def test_weights_are_checked_as_numbers(weights):
    Path("mine.toml").write_text(
        CUSTOM_LESSON.replace("days.csv", "and")
        .replace("rate = 1", "like = 'mit'")
        .replace('updates = ">= 1"', f"weights = {weights}")
    )
    async with run_app() as user:
        start_lesson(user.state, find_lesson("mine.toml"))
        assert "Done." in await user.press("G")


def test_lesson_settings_include_table_options_and_a_test_file():
    Path("days.csv").write_text("x,y\n0,a\n1,b\n2,c\n")
    Path("more.csv").write_text("x,y\n5,b\n")
    flags = (
        "classes = ['a', 'b'], header = 'yes', test = 'more.csv', no-bias = true, float = true, epochs = 2"
    )
    Path("mine.toml").write_text(CUSTOM_LESSON.replace("rate = 1", flags))
    problem = find_lesson("mine.toml").pages[0].load_problem()
    assert (len(problem.dataset), len(problem.test_evaluator.examples.labels), problem.is_exact) == (
        2,
        1,
        False,
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"Mine"', "Mine", "line 1"),
        ("say =", "says =", "page 1: 'says'"),
        ("{rows}", "{rowz}", "page 1: 'say' has {rowz}"),
        ('"There are {rows} rows."', "3", "page 1, 'say': expected text, got a number"),
        ("rate = 1", "rate = 0", "page 1: 'rate' is invalid"),
        ("days.csv", "gone.csv", "page 1: can't read"),
        ('"converged"', '"done"', "page 1, [check]: 'outcome'"),
        ('">= 1"', '"many"', "page 1, [check]: 'updates'"),
        ("updates =", "update =", "page 1, [check]: 'update'"),
        ('task = "Press `G`."', "", "page 1: 'task'"),
        ('">= 1"', "-1", "page 1, [check]: 'updates': '-1' can never pass"),
        ('">= 1"', "2.5", "page 1, [check]: 'updates': '2.5' can never pass"),
        ('updates = ">= 1"', "recall = 100", "can never pass: it is a fraction"),
        ('updates = ">= 1"', 'loss = "< 0"', "can never pass"),
        ('updates = ">= 1"', "weights = [-6]", "no step of this page's run passes it; the run ends with"),
        ("{rows}", "{test_error}", "'say' has {test_error}: write {test-error}"),
        ("updates =", "wrong_now =", "write 'wrong-now'"),
        ('updates = ">= 1"', "weights = [1, 0]", "this run has 1 weight,"),
        ('updates = ">= 1" }', 'wrong = 1 }\nkeys = "G"', "outcome = converged, wrong = 0"),
        ('updates = ">= 1" }', 'bound = 1 }\nkeys = "G"', "can never pass: for these rows it is"),
        ("check = {", 'answer = "{outcome}"\n#', "page 1: 'answer' is 'outcome', not"),
        ("check = {", 'answer = "many"\n#', "page 1: 'answer'"),
        ("check = {", "answer = 1\ncheck = {", "page 1: 'question' is missing"),
        ("check = {", "question = 'Why?'\ncheck = {", "page 1: 'question', 'question-hint' and 'reply' need"),
        ("check = {", "answer = []\n#", "page 1: 'answer': the list is empty"),
        ("check = {", "answer = [1, 'x']\n#", "page 1: 'answer'"),
        ("check = {", "added-in = 0\ncheck = {", "page 1, 'added-in'"),
    ],
)
def test_invalid_lesson_file_error_gives_the_location(old, new, expected):
    Path("days.csv").write_text("0,0\n1,1\n")
    Path("mine.toml").write_text(CUSTOM_LESSON.replace(old, new))
    with pytest.raises(InputError, match=f"^mine.toml.*{re.escape(expected)}"):
        find_lesson("mine.toml")


async def test_an_explicit_row_order_is_shown_and_checked_as_it_is_written():
    text = CUSTOM_LESSON.replace("days.csv", "and").replace("rate = 1", "order = [2, 1, 4, 3]")
    Path("mine.toml").write_text(
        text.replace("{rows}", "{order}").replace('updates = ">= 1"', "order = '!= given'")
    )
    async with run_app() as user:
        start_lesson(user.state, find_lesson("mine.toml"))
        assert "There are 2,1,4,3 rows." in await user.press("v")
        assert "Done." in await user.press("G")


async def test_vector_answer_can_be_the_weights_of_the_run():
    Path("mine.toml").write_text(
        "title = 'T'\n[[page]]\ndata = 'and'\nsettings = { weights = [2, -0.5] }\n"
        "say = ''\ntask = 'Which?'\nanswer = '{weights}'"
    )
    async with run_app() as user:
        start_lesson(user.state, find_lesson("mine.toml"))
        assert "expected 2 numbers, got 1" in await user.press("2 enter")
        await user.press("escape enter")
        assert "Not -0.5, 2." in await user.paste_text("-0.5, 2")
        await user.press("enter")
        assert "Done." in await user.paste_text("(2, -1/2)")
