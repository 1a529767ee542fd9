"""Finding lesson files, and their size limits."""

from pathlib import Path

import pytest

from perceptron.errors import InputError
from tests.tui.driver import run_app
from tests.tui.lessons.helpers import CUSTOM_LESSON
from tui.lesson_loading.discovery import find_lesson, load_lesson_directory


@pytest.mark.parametrize(
    "load", [lambda: find_lesson("course/big.toml"), lambda: load_lesson_directory("course")]
)
def test_an_oversized_lesson_file_is_rejected_before_it_is_parsed(load):
    Path("course").mkdir()
    Path("course/big.toml").write_text("not TOML".ljust(1_000_001))
    with pytest.raises(InputError, match=r"^big\.toml is over the limit of 1 MB for a lesson file"):
        load()


def test_a_lesson_at_both_limits_loads_and_one_more_page_is_rejected():
    page = "[[page]]\nsay = ''\n"
    text = f"title = 'T'\n{page}data = 'and'\n{page * 199}"
    Path("long.toml").write_bytes(f"{text}#".ljust(1_000_000).encode())
    assert len(find_lesson("long.toml").pages) == 200
    Path("long.toml").write_text(text + page)
    with pytest.raises(InputError, match=r"^long\.toml.*page.*200"):
        find_lesson("long.toml")


async def test_directory_of_lessons_joins_the_menu_in_order():
    Path("course").mkdir()
    for name in ("10", "2"):
        Path(f"course/{name}.toml").write_text(
            CUSTOM_LESSON.replace("days.csv", "or").replace("Mine", f"Week [b]{name}")
        )
    async with run_app() as user:
        user.state.custom_lessons = load_lesson_directory("course")
        text = await user.press("L down up")
        assert 0 < text.index("e Week [b]2") < text.index("f Week [b]10")
        assert "Week [b]2 · 1 of 1" in await user.press("enter")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["Gates", "Leçon d'été: la règle et la durée"])
def test_a_lesson_file_is_decoded_from_its_detected_encoding(title, encoding):
    Path("course").mkdir()
    text = f"title = \"{title}\"\n[[page]]\nsay = ''\ndata = 'and'\n"
    Path("course/1.toml").write_text(text, encoding, newline="\r\n")
    assert find_lesson("course/1.toml").title == title
    assert [lesson.title for lesson in load_lesson_directory("course")] == [title]
