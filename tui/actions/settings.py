"""Changing the settings of the run."""

from dataclasses import replace
from fractions import Fraction

from perceptron.errors import InputError
from perceptron.learners import LEARNERS
from perceptron.loading import apply_settings, warm_caches
from perceptron.number_format import format_compact, format_exact
from perceptron.settings.schema import Settings, get_adjacent_rate
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from tui.app_state import AppState
from tui.dialogs.form import FormValues
from tui.dialogs.progress import run_job
from tui.dialogs.settings_form import SettingsForm

THRESHOLD_STEP = Fraction(1, 20)
NEW_RUN_TITLE = "Starting a new run"


def change_rate(state: AppState, direction: int) -> None:
    """Select the next higher (`direction` 1) or lower (-1) standard learning rate."""
    _set_rate(state, get_adjacent_rate(state.run.state.rate, direction))


def _set_rate(state: AppState, rate: Fraction) -> None:
    """Use `rate` from the next step on. At step 0 it becomes the run's setting instead of a change."""
    if state.playback.is_rewinding:
        state.playback.pause()
    run = state.run
    if run.step == 0:
        changes = {0: replace(run.history.changes[0], rate=None)} if 0 in run.history.changes else {}
        problem = run.problem.replace_settings(replace(run.problem.settings, rate=rate))
        state.playback.set_run(Run(problem, changes))
    else:
        run.set_rate(rate)
    message = f"Rate {format_compact(rate)}"
    message += ": `r` starts again with it." if state.run.is_finished else " from the next step on."
    if state.problem.is_perceptron_from_zero:
        message += " From an all-zero start, a rate only rescales the weights: the line takes the same path."
    state.show_message(message)


async def cycle_learner(state: AppState) -> None:
    """Start a run with the next learner that accepts the current data and settings."""
    names = list(LEARNERS)
    index = names.index(state.problem.settings.learner)
    await _start_first_usable_learner(state, names[index + 1 :] + names[:index])


async def select_learner(state: AppState, name: str) -> None:
    """Start a run with the learner `name`."""
    await _start_first_usable_learner(state, [name])


async def _start_first_usable_learner(state: AppState, names: list[str]) -> None:
    """Start a run with the first learner in `names` that raises no InputError, or raise the first error."""
    old_problem, settings = state.problem, state.settings

    def build_problem(name: str) -> TrainingProblem:
        new_settings = settings.with_values({"learner": name})
        state.check_limits(old_problem.source_dataset, new_settings)
        problem = old_problem.replace_settings(replace(new_settings, weights=None, bias=None))
        if problem.parameter_names == old_problem.parameter_names:  # the initial weights still fit
            return old_problem.replace_settings(new_settings)
        return problem

    def build_run() -> Run:
        errors = []
        for name in names:
            try:
                return warm_caches(Run(build_problem(name)))
            except InputError as error:
                errors.append(error)
        raise errors[0]

    state.start_run(await run_job(state, NEW_RUN_TITLE, lambda _: build_run()))
    state.show_plain_message(state.problem.learner.description)


async def toggle_product(state: AppState) -> None:
    """Add or remove the input that is the product of the first two features."""
    is_enabled = not state.settings.product
    await _change_settings(state, replace(state.settings, product=is_enabled, weights=None))
    if is_enabled:
        state.show_message("One more input: the first two multiplied. The boundary can now bend.")
    else:
        state.show_message("The product is gone.")


async def toggle_standardize(state: AppState) -> None:
    is_enabled = not state.settings.standardize
    await _change_settings(state, replace(state.settings, standardize=is_enabled))
    if is_enabled:
        state.show_message("Each input now has mean 0 and deviation 1.")
    else:
        state.show_message("The inputs are back on their own scales.")


async def change_threshold(state: AppState, direction: int) -> None:
    """Raise (`direction` 1) or lower (-1) the decision threshold to a multiple of `THRESHOLD_STEP`."""
    settings = state.problem.settings
    threshold = (round(settings.threshold / THRESHOLD_STEP) + direction) * THRESHOLD_STEP
    threshold = max(THRESHOLD_STEP, min(1 - THRESHOLD_STEP, threshold))
    await _change_settings(state, replace(settings, threshold=threshold))
    state.show_message(f"It predicts 1 above a probability of {format_exact(threshold)}.")


async def edit_settings(state: AppState) -> None:
    """Open the settings form. A new rate, limit or threshold continues the run; others restart it."""
    state.playback.pause()
    initial_settings, current_settings = state.problem.settings, state.settings

    async def submit_settings(values: FormValues) -> None:
        requested = initial_settings.with_options(values)
        if not replace(requested, rate=current_settings.rate).has_same_steps(current_settings):
            await _change_settings(state, requested)
            state.show_message("A new run, with these settings.")
            return
        state.problem.check_float_range(requested.rate, ())
        await _change_settings(state, replace(requested, rate=initial_settings.rate))
        if requested.rate != current_settings.rate:
            _set_rate(state, requested.rate)

    await SettingsForm(state, submit_settings).ask()


async def _change_settings(state: AppState, settings: Settings) -> None:
    """Apply `settings` to the run at its current step if they keep its steps, or else start a new run."""
    state.playback.pause()
    run, step = state.run, state.run.step
    state.check_limits(run.problem.source_dataset, settings)
    if settings.has_same_steps(run.problem.settings):
        apply_settings(run, settings)
        state.playback.seek_to(step, replay=True)
    else:
        new_run = await run_job(state, NEW_RUN_TITLE, lambda _: warm_caches(apply_settings(run, settings)))
        state.start_run(new_run)
