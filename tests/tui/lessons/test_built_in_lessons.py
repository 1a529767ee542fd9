"""Playing each built-in lesson. test_built_in_lesson_claims.py checks what they say."""

import re

import pytest

from perceptron.number_format import format_compact, format_exact
from tests.tui.driver import run_app
from tests.tui.lessons.helpers import load_passed_counts
from tui.actions.lessons import MENU_KEYS
from tui.lessons.lesson import load_built_in_lessons
from tui.lessons.numeric_answer import VectorAnswer
from tui.lessons.variables import fill_placeholders
from tui.state import storage

LESSON_NUMBERS = range(1, 14)


async def answer_question(user, *, is_correct):
    """Give the correct answer to the page's question, or else each incorrect choice or incorrect numbers."""
    page = user.state.lesson_controller.page
    for number, choice in enumerate(page.choices, 1):
        if choice.right == is_correct:
            await user.press(str(number))
            assert_page_is_fully_shown(user)
    if page.answer:
        if isinstance(page.answer, VectorAnswer):
            texts = list(map(format_exact, page.answer.expected))
        else:
            texts = [
                format_compact(page.answer.get_expected_value(user.state, user.state.build_render_state()))
            ]
        await user.press("enter")
        await user.paste_text(", ".join(texts if is_correct else [*texts[:-1], "-7"]))
        assert_page_is_fully_shown(user)


def assert_page_is_fully_shown(user):
    """Assert that the lesson leaves space for the main panes at 80×24, and has no unfilled placeholder."""
    second_pane = "compare" if user.state.document.pinned_snapshots else "weights"
    view, is_tuning = user.state.view_state.view, user.state.view_state.is_tuning
    shows_network = view == "neuron" and user.state.settings.learner == "network" and not is_tuning
    expected_panes = {view} if view == "pictures" or shows_network else {"table", second_pane}
    assert {*expected_panes, "lesson"} <= set(user.app.main_screen.pane_regions), user.text
    assert not re.search(r"[{}`]|\bnone\b|n/a", user.get_pane_prose("lesson")), user.text
    controller = user.state.lesson_controller
    if controller.is_awaiting_answer:
        explanation = fill_placeholders(
            controller.page.explanation, user.state, user.state.build_render_state()
        )
        assert explanation.replace("`", "") in user.get_pane_prose("lesson"), user.text


@pytest.mark.parametrize("number", LESSON_NUMBERS)
async def test_every_lesson_can_be_completed_and_incorrect_answers_do_not_pass(number):
    async with run_app() as user:
        await user.press(f"L {MENU_KEYS[number - 1]}")
        controller = user.state.lesson_controller
        for index, page in enumerate(controller.lesson.pages):
            assert controller.page_index == index
            assert_page_is_fully_shown(user)
            assert not page.view or page.view in user.state.visible_panes
            if page.has_question:
                await answer_question(user, is_correct=False)
                assert controller.is_awaiting_answer and not controller.is_passed
                await answer_question(user, is_correct=True)
                assert not controller.is_awaiting_answer and controller.is_passed == (not page.checks)
            if page.checks:
                await user.press("T T > < H")
                assert "Hint:" in user.text
                assert_page_is_fully_shown(user)
                assert (controller.is_passed, controller.page_index) == (False, index)
                await user.press(page.solution_keys)
                assert controller.is_passed, user.text
                assert_page_is_fully_shown(user)
            assert load_passed_counts().get(controller.lesson.progress_key, 0) == index + controller.is_passed
            await user.press("enter")
        assert user.state.lesson_controller is None
        assert any(controller.lesson.title in line and "done" in line for line in user.text.splitlines())
    assert load_passed_counts() == {controller.lesson.progress_key: len(controller.lesson.pages)}


@pytest.mark.parametrize(
    ("number", "page_index", "keys"),
    [
        (1, 1, "enter"),
        (1, 2, "1 s"),
        (2, 1, "G"),
        (2, 1, "G t right left"),
        (2, 1, "down f"),
        (4, 1, "+ + + G"),
        (4, 1, "c + + e + G"),
        (4, 4, "G"),
        (5, 0, "* e"),
        (6, 0, "n n n G"),
        (7, 3, "G"),
        (8, 3, "n e"),
        (11, 1, "D space down"),
        (12, 0, "t down down left"),
    ],
)
async def test_almost_correct_solutions_do_not_pass(number, page_index, keys):
    async with run_app() as user:
        await user.press(f"L {MENU_KEYS[number - 1]}")
        controller = user.state.lesson_controller
        await user.press("pagedown " * page_index)
        await answer_question(user, is_correct=True)
        await user.press(keys)
        assert (controller.is_passed, controller.page_index) == (False, page_index)


@pytest.mark.parametrize("number", LESSON_NUMBERS)
async def test_lesson_resumes_at_the_stored_page_with_the_earlier_pages_replayed(number):
    lesson = load_built_in_lessons()[number - 1]
    async with run_app() as user:
        for index, page in enumerate(lesson.pages):
            if page.load_problem:
                continue
            storage.write_progress({lesson.progress_key: {"passed": index, "revision": lesson.revision}})
            assert f"at page {index + 1} of {len(lesson.pages)}" in await user.press("L")
            await user.press(MENU_KEYS[number - 1])
            assert (user.state.lesson_controller.page_index, user.state.lesson_controller.is_passed) == (
                index,
                False,
            )
            await answer_question(user, is_correct=True)
            await user.press(page.solution_keys)
            assert user.state.lesson_controller.is_passed or not page.checks, user.text


async def test_quiz_page_is_not_passed_by_a_step_without_an_update():
    async with run_app() as user:
        await user.press("L 3 " + "pagedown " * 5 + "s p")
        for answer in ("-0.3", "0", "0.1", "0", "-0.4"):
            await user.paste_text(answer)
        assert (user.state.quiz_score, user.state.lesson_controller.is_passed) == ([1, 1], False)


async def test_correct_solution_never_shows_the_failure_hint():
    async with run_app() as user:
        assert "Not yet" not in await user.press("L 7 pagedown pagedown pagedown G")


async def test_misclassified_point_covers_its_conflicting_duplicate():
    async with run_app() as user:
        assert "!✖!" in await user.press("L 8 pagedown pagedown 3 P")


def test_at_least_half_of_the_pages_ask_a_question():
    pages = [page for lesson in load_built_in_lessons() for page in lesson.pages]
    assert 2 * sum(page.has_question for page in pages) >= len(pages)


async def test_last_page_of_backpropagation_shows_the_students_answer_in_the_chain_rule():
    async with run_app() as user:
        await user.press("L d " + "pagedown " * 4)
        await answer_question(user, is_correct=True)
        await user.press("S S S S S S down down down down")
        assert "= 1.9375" in user.get_pane_prose("step") and "weights" not in user.get_pane_text("status")
