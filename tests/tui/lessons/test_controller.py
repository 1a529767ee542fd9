"""Turning pages, blocking keys and giving feedback."""

import re

from tests.tui.driver import run_app
from tests.tui.lessons.helpers import load_passed_counts


async def test_failed_run_shows_a_hint_and_redo_restarts_the_page():
    async with run_app() as user:
        assert "Not yet" in await user.press("L 4 G enter 2 c + G")
        await user.press("R")
        assert (
            user.state.lesson_controller.page_index,
            user.snapshot.step,
            user.state.document.pinned_snapshots,
        ) == (1, 24, ())
        await user.press(f"2 {user.state.lesson_controller.page.solution_keys}")
        assert user.state.lesson_controller.is_passed


async def test_pages_turn_both_ways_and_a_skipped_page_is_not_recorded():
    async with run_app() as user:
        await user.press("L 1 enter pagedown pagedown")
        assert (user.state.lesson_controller.page_index, user.snapshot.outcome) == (3, "converged")
        await user.press("2 enter pageup pageup")
        assert (user.state.lesson_controller.page_index, user.snapshot.step) == (2, 1)
    assert list(load_passed_counts().values()) == [1]


async def test_keys_that_would_invalidate_a_page_are_blocked_and_digits_select_choices():
    async with run_app() as user:
        await user.press("L 1")
        for key in ("3", "G", "n", "d", "t", "down f", "u"):
            assert "spoil this page" in await user.press(key), key
        await user.press("escape enter - . 5 enter s")
        assert "This page is done: press enter" in await user.press("G")
        await user.press("enter G enter")
        assert "3) It seldom rains" in await user.press("3")
        assert "Yes." in await user.press("2")
        assert (user.snapshot.problem.dataset.name, user.snapshot.outcome) == ("walk", "converged")


async def test_redo_restores_the_pages_initial_mode():
    async with run_app() as user:
        await user.press("L 2 2 enter t right enter right right R")
        assert (user.state.view_state.is_tuning, str(user.snapshot.model.values[0])) == (True, "1/10")


async def test_backwards_rule_increases_the_loss():
    async with run_app() as user:
        await user.press("L 3")
        await user.press("pagedown " * 3)
        assert user.snapshot.current_evaluation.loss == 1
        await user.press("1")
        assert user.snapshot.current_evaluation.loss == 3
        assert "risen to 3" in user.get_pane_prose("lesson") and "by hand" not in user.text


async def test_new_data_scrolls_the_table_to_the_top():
    async with run_app() as user:
        assert "a Downhill (lesson 10)" in await user.press("L")
        await user.press("7 1 G enter - 1 . 5 enter enter")
        assert re.match(r"│ +1 ", user.get_pane_text("table").splitlines()[2])


async def test_fraction_accepts_a_percentage_and_a_hidden_views_key_names_the_view():
    async with run_app() as user:
        assert "So far: 2." in await user.press("L b 6 4 0 enter m m")
        await user.press("pagedown pagedown pagedown")
        assert "Not 0%." in await user.press("0 % enter")
        assert "✓" in await user.press("1 0 % enter")
        for key in "D]":
            assert f"{key} belongs to the Pictures view" in await user.press(key)


async def test_task_and_scores_wait_for_the_answer_to_the_question():
    async with run_app() as user:
        await user.press("L 3 " + "pagedown " * 6)
        for key in "siwt":
            assert "Answer the question first" in await user.press(key), key
        await user.press("enter")
        await user.paste_text("1, 1, 1")
        assert "0.6" not in user.get_pane_text("table") and "scores hidden" in user.text
        assert "Press s" not in user.text and user.snapshot.step == 0
        await user.press("enter")
        assert "Press s" in await user.paste_text("0.3, 0.4, -0.7")
        assert "0.6" in user.get_pane_text("table") and not user.state.lesson_controller.is_passed
        await user.press("s")
        assert user.state.lesson_controller.is_passed
        assert "scores hidden" in await user.press("R")


async def test_incorrect_answer_and_hint_leave_the_numbers_of_the_question_on_screen():
    async with run_app() as user:
        await user.press("L 9 " + "pagedown " * 5)
        for keys, expected in (("7 enter", "Not 7. Divide R"), ("H", "Hint: Divide R")):
            await user.press(keys)
            text = user.get_pane_prose("lesson")
            assert expected in text and "R is 1.732 and γ is 0.2425. The run took 22 updates." in text
        assert "is not a number" in await user.press("enter x enter")
        assert "At most 51," in await user.press("escape 5 1 enter")
