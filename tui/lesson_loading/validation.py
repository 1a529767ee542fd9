"""Simulating a lesson when it loads, to reject any page that can never be passed."""

import re
from collections.abc import Iterator

from perceptron.analysis.separability.constraint_generation import decide_separability
from perceptron.errors import InputError
from perceptron.text_format import format_count, quote_text
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from tui.app_state import AppState
from tui.lessons.conditions import is_satisfiable_in_range
from tui.lessons.lesson import Lesson, LessonPage
from tui.lessons.variables import PROOF_VARIABLES, VECTOR_VARIABLES, fill_placeholders, get_numeric_value
from tui.rendering.theme import DisplayTheme
from tui.state.render_state import RenderState

# Each set includes the previous one: keys that can hold out test rows, change the inputs or classes, and
# change the course of the run.
SETTINGS_FORM_KEYS = {"o", "ctrl+p"}
INPUT_CHANGING_KEYS = SETTINGS_FORM_KEYS | {"n", "*", "z"}
RUN_CHANGING_KEYS = INPUT_CHANGING_KEYS | {*"t+=-_,.←→hl", "left", "right", "ctrl+t"}
ROW_COUNT_CHANGING_KEYS = SETTINGS_FORM_KEYS | {"n"}
DATASET_CHANGING_KEYS = {"1", "2", "3", "d", "N", "I"}
# A page that checks one of these variables for a value other than its initial one implies that key.
KEY_BY_VARIABLE = {
    "by-hand": "t",
    "changed": "t",
    "rate": "+",
    "threshold": ",",
    "product": "*",
    "standardize": "z",
    "learner": "n",
    **dict.fromkeys(("order", "start", "tie", "seed", "batch"), "o"),
}
UNMARKED_KEY = re.compile(r"""\b[Pp]ress(?:ing)? ['"]?(ctrl\+\w|\S)(?!\w)""")  # "press t", without backquotes

TEST_SET_VARIABLES = {"test-rows", "test-wrong", "test-error"}
BINARY_ONLY_VARIABLES = {*PROOF_VARIABLES, "separable", "precision", "recall"}
UI_VARIABLES = {"view", "what-if", "exports", "predicted", "pins", "pinned-epochs", "drawn-pixels"}
MAX_SIMULATED_STEPS = 1500
MAX_SIMULATED_STEPS_FOR_WEIGHTS = 10_000
MAX_ROW_EVALUATIONS = 2_000_000
PROOF_TIMEOUT_SECONDS = 2


def validate_lesson(lesson: Lesson) -> None:
    """Raise InputError if a page of `lesson` can't be passed with the keys that the lesson allows."""
    problem: TrainingProblem | None = None  # None once the student may have changed the data
    allowed_keys: set[str] = set()  # on any page since the one that started the run
    allows_any_setting = False  # true after a page with a check and no solution
    for page in lesson.pages:
        if page.load_problem:
            problem = page.load_problem()
            allowed_keys = set()
            allows_any_setting = False
        if problem is None or "data" in page.checks or "edited" in page.checks:
            problem = None
            continue
        app_state = AppState(Run(problem), DisplayTheme())
        app_state.update_view(show_proof_overlay=True)
        allowed_keys |= _find_allowed_keys(page, app_state)
        if page.checks and not page.solution_keys:
            allows_any_setting = True
        _check_row_counts(page, problem, allowed_keys)
        if allowed_keys.isdisjoint(INPUT_CHANGING_KEYS):
            _check_problem_properties(page, app_state)
        # Even if any setting is allowed, a student can't be expected to find particular weights unprompted.
        needs_default_run = not allows_any_setting or not page.checks.keys().isdisjoint(VECTOR_VARIABLES)
        if page.checks and needs_default_run and allowed_keys.isdisjoint(RUN_CHANGING_KEYS):
            _check_reachable(page, app_state)
        if page.mentioned_keys & DATASET_CHANGING_KEYS:
            problem = None


def _find_allowed_keys(page: LessonPage, app_state: AppState) -> set[str]:
    """Return the keys that `page` names, or that its checks imply given the initial `app_state`."""
    keys = {
        *page.mentioned_keys,
        *page.solution_keys.split(),
        *UNMARKED_KEY.findall(f"{page.explanation} {page.task} {page.hint}"),
    }
    if any(choice.rule for choice in page.choices):
        keys.add("t")
    # A page with a solution blocks the settings keys that its solution doesn't use.
    changeable_variables = {"by-hand"} if page.solution_keys else KEY_BY_VARIABLE.keys()
    for name in page.checks.keys() & changeable_variables:
        if not page.checks[name](app_state, app_state.build_render_state()):
            keys.add(KEY_BY_VARIABLE[name])
    return keys


def _make_unsatisfiable_error(page: LessonPage, name: str, reason: str) -> InputError:
    """Return the error for the check or answer on variable `name` of `page`, which fails for `reason`."""
    if name in page.checks:
        expected = quote_text(page.check_texts[name])
        return InputError(f"{page.location}, [check]: '{name}': {expected} can never pass: {reason}")
    return InputError(f"{page.location}: 'answer': {{{name}}} has no value: {reason}")


def _check_row_counts(page: LessonPage, problem: TrainingProblem, allowed_keys: set[str]) -> None:
    """Raise InputError if `page` expects a number of rows that `problem` can't have after `allowed_keys`."""
    min_rows = max_rows = len(problem.dataset)
    min_test_rows = max_test_rows = 0 if problem.test_dataset is None else len(problem.test_dataset)
    can_change_split = not allowed_keys.isdisjoint(SETTINGS_FORM_KEYS)
    test_variables = page.checked_variables & TEST_SET_VARIABLES
    if test_variables and not max_test_rows and not can_change_split:
        reason = "there are no test rows; give 'split' or 'test' in 'settings', or name `o`"
        raise _make_unsatisfiable_error(page, min(test_variables), reason)
    if not allowed_keys.isdisjoint(ROW_COUNT_CHANGING_KEYS):
        min_rows, max_rows = 1, len(problem.source_dataset)
        min_test_rows, max_test_rows = 1, max(max_test_rows, max_rows)
    for name, minimum, maximum, noun in (
        ("rows", min_rows, max_rows, "row"),
        ("wrong", 0, max_rows, "row"),
        ("wrong-now", 0, max_rows, "row"),
        ("test-rows", min_test_rows, max_test_rows, "test row"),
        ("test-wrong", 0, max_test_rows, "test row"),
    ):
        if name in page.check_texts and not is_satisfiable_in_range(page.check_texts[name], minimum, maximum):
            qualifier = "at most " if can_change_split else ""
            raise _make_unsatisfiable_error(
                page, name, f"the data has {qualifier}{format_count(maximum, noun)}"
            )


def _check_problem_properties(page: LessonPage, app_state: AppState) -> None:
    """Raise InputError if `page` contradicts the weight count, class count or proof of the loaded problem."""
    expected_weights = page.check_texts.get("weights")
    if expected_weights is not None and not expected_weights.startswith("!="):
        weight_count = len(app_state.build_render_state().snapshot.result_model.output_unit.weights)
        if len(expected_weights.split(",")) != weight_count:
            reason = f"this run has {format_count(weight_count, 'weight')}, not counting the bias"
            raise _make_unsatisfiable_error(page, "weights", reason)
    class_count = len(app_state.problem.class_names)
    if class_count != 2 and (binary_variables := page.checked_variables & BINARY_ONLY_VARIABLES):
        reason = f"it takes two classes, and the data has {class_count}"
        raise _make_unsatisfiable_error(page, min(binary_variables), reason)
    if page.checked_variables & {*PROOF_VARIABLES, "separable"}:
        _check_proof_variables(page, app_state)


def _check_proof_variables(page: LessonPage, app_state: AppState) -> None:
    """Run the separability proof and store it in `app_state`. Raise InputError if `page` contradicts it."""
    result = decide_separability(app_state.problem, PROOF_TIMEOUT_SECONDS)
    app_state.separability_cache = (app_state.separability_key, result)
    state = app_state.build_render_state()
    for name in sorted(page.checked_variables & PROOF_VARIABLES.keys()):
        if result.separable is False:
            raise _make_unsatisfiable_error(page, name, "no line separates these rows")
        has_value = get_numeric_value(name, app_state, state) is not None
        if has_value and name in page.checks and not page.checks[name](app_state, state):
            reason = fill_placeholders(f"for these rows it is {{{name}}}", app_state, state)
            raise _make_unsatisfiable_error(page, name, reason)


def _check_reachable(page: LessonPage, app_state: AppState) -> None:
    """Train the run in `app_state`, and raise InputError if it ends with no step passing `page`."""
    checks = {name: check for name, check in page.checks.items() if name not in UI_VARIABLES}
    _, separability = app_state.separability_cache
    if separability and separability.separable is None:
        return
    # A run has an outcome only at its end, so no earlier step need be checked.
    skip_to_end = "outcome" in checks and not checks["outcome"](app_state, app_state.build_render_state())
    max_steps = MAX_SIMULATED_STEPS_FOR_WEIGHTS if checks.keys() & VECTOR_VARIABLES else MAX_SIMULATED_STEPS
    for state in _iter_render_states(app_state, max_steps, skip_to_end=skip_to_end):
        if all(check(app_state, state) for check in checks.values()):
            return
    if app_state.run.is_finished:
        template = ", ".join(f"{name} = {{{name}}}" for name in checks)
        raise InputError(
            f"{page.location}, [check]: no step of this page's run passes it; the run ends with "
            f"{fill_placeholders(template, app_state, state)}. If the student is to change the weights or "
            "settings, name a key for that, such as `t` or `o`, or check 'by-hand'"
        )


def _iter_render_states(app_state: AppState, max_steps: int, *, skip_to_end: bool) -> Iterator[RenderState]:
    """Yield the initial state, then that after each of up to `max_steps` steps, or just the last.

    `skip_to_end` selects the latter. Either way, `MAX_ROW_EVALUATIONS` may stop the run before its end.
    """
    run = app_state.run
    yield app_state.build_render_state()
    if skip_to_end:
        run.seek(MAX_ROW_EVALUATIONS)
        yield app_state.build_render_state()
        return
    # Each state evaluates every row.
    for _ in range(min(max_steps, MAX_ROW_EVALUATIONS // max(1, len(run.problem.dataset)))):
        if run.is_finished:
            return
        run.seek(run.step + 1)
        yield app_state.build_render_state()
