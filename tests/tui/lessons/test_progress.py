"""Recording and reporting progress through the lessons."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from tests.helpers import FIXTURES_DIRECTORY
from tests.tui.driver import run_app
from tests.tui.lessons.helpers import load_passed_counts
from tui.lessons.lesson import load_built_in_lessons
from tui.lessons.progress import LessonProgress, format_progress_report
from tui.state import storage


async def test_unwritable_state_directory_shows_a_message_and_the_lesson_continues():
    Path(".state").write_text("a file in the way")
    async with run_app() as user:
        assert "not remembered" in await user.press("L 1 enter")
        assert user.state.lesson_controller.page_index == 1


def test_report_on_a_missing_lesson_is_an_error(cli):
    assert "there is no lesson 'nosuch.toml'" in cli("learn", "nosuch.toml", "--report").err


@pytest.mark.parametrize("kiosk", [False, True])
async def test_only_the_first_answer_is_recorded(kiosk):
    today = date.today()
    async with run_app(kiosk=kiosk) as user:
        await user.press("L 7 1 G enter")
        await user.press("7 enter R - 1 . 5 enter enter 3 enter G P")
        screen_text = await user.press("enter r")
    row_pattern = rf"Brackets +4 of 4 +{today} +{today} +2 of 3"
    assert (
        re.search(row_pattern, screen_text)
        and "finished: 1 of 13. Answers right at the first try: 2 of 3." in screen_text
    )
    report = "\n".join(
        format_progress_report(load_built_in_lessons(), LessonProgress(stored=True).load_records())
    )
    assert bool(re.search(row_pattern, report)) != kiosk


def test_progress_file_field_names_are_stable():
    lesson, progress = load_built_in_lessons()[0], LessonProgress(stored=True)
    progress.record_answer(lesson, 0, True)
    progress.record_pages_passed(lesson, 1)
    (path,) = Path(".state").rglob("lessons.json")
    assert json.loads(path.read_text("utf-8")) == {
        "1-rules-and-examples": {
            "passed": 1,
            "title": "Rules against examples",
            "pages": 6,
            "begun": str(date.today()),
            "finished": "",
            "first_tries": {"1": True},
            "revision": 1,
        }
    }


async def test_progress_from_the_first_release_is_loaded():
    storage.write_progress({"1-rules-and-examples": 6, "3-the-rule": 2, "/a/mine.toml": 1, "junk": [1]})
    async with run_app() as user:
        assert "at page 3 of 8" in await user.press("L")
        await user.press("3 3 s s enter 2")
    assert load_passed_counts() == {"1-rules-and-examples": 6, "3-the-rule": 4, "/a/mine.toml": 1}
    report = "\n".join(
        format_progress_report(load_built_in_lessons(), LessonProgress(stored=True).load_records())
    )
    assert re.search(r"Rules against examples +6 of 6 +undated +undated +-", report)
    assert re.search(r"The rule +4 of 8 +undated +- +2 of 2", report)


async def test_progress_from_before_pages_were_added_carries_over(cli):
    stored_records = json.loads((FIXTURES_DIRECTORY / "lessons-revision-1.json").read_text("utf-8"))
    storage.write_progress(stored_records)
    lessons = load_built_in_lessons()
    records = LessonProgress(stored=True).load_records(lessons)
    assert {key: (record.passed, record.first_tries) for key, record in records.items()} == {
        "1-rules-and-examples": (6, {"4": True}),
        "2-be-the-learner": (4, {}),
        "3-the-rule": (8, {"4": False}),
        "5-the-xor-wall": (2, {}),
        "9-why-it-must-stop": (6, {"6": False}),
        "11-seeing": (5, {"4": True}),
    }
    async with run_app() as user:
        assert "Why it must stop · 7 of 7" in await user.press("L 9")
        await user.press("3")
    stored_again = storage.read_progress()
    assert stored_again["9-why-it-must-stop"]["first_tries"] == {"6": False, "7": True}
    assert stored_again["11-seeing"] == stored_records["11-seeing"] | {"revision": 1}
    report, finish_date = cli("learn", "--report").out, stored_records["3-the-rule"]["finished"]
    assert re.search(rf"The rule +8 of 8 +{finish_date} +{finish_date} +0 of 1", report)
    assert re.search(r"Why it must stop +7 of 7 .* 1 of 2", report) and "finished: 4 of 13" in report
