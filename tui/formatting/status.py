"""The text of the status bar at the top of the screen."""

from rich.cells import cell_len
from rich.text import Text

from perceptron.number_format import format_compact, format_exact
from perceptron.text_format import format_count
from perceptron.text_width import truncate_text
from perceptron.training.presentation import get_arithmetic_name, list_setting_overrides
from perceptron.training.snapshot import RunSnapshot
from tui.rendering.rich_text import measure_line
from tui.state.render_state import RenderState

SEPARATOR = " · "
MIN_NAME_WIDTH = 12
# Reserved for the position in the run and for its state, which get longer as training goes on.
RESERVED_WIDTH = len(" · epoch 1,000 · exact") + len("converged") + 4


def format_run_state(state: RenderState) -> Text:
    """Return the right end of the status bar: the input mode, or the playback status and the outcome."""
    snapshot = state.snapshot
    if state.lesson and state.lesson.hides_scores:
        return Text("scores hidden", "accent")
    if state.view_state.is_tuning:
        return Text("tuning · esc ends", "accent")
    if state.view_state.is_quiz_active:
        return Text("predicting · esc ends", "accent")
    if snapshot.outcome == "limit" and not snapshot.step:
        return Text("no training", "dim")
    outcome = snapshot.outcome or ("cycle" if snapshot.cycle else "")
    if text := SEPARATOR.join(part for part in (state.playback_status, outcome) if part):
        return Text(text, "good" if snapshot.outcome == "converged" else "accent")
    return Text("paused", "dim")


def format_status_lines(state: RenderState, width: int) -> list[Text]:
    """Return the dataset name, position and settings in `state`, for a status bar of `width` cells.

    This is one line, unless the non-default settings need lines of their own.
    """
    snapshot = state.snapshot
    problem = snapshot.problem
    edited_marker = " (edited)" if state.has_unsaved_edits else ""
    rate = _format_rate(snapshot)
    overrides = [truncate_text(override, 24) for override in list_setting_overrides(problem)]
    if state.lesson:  # its page needs the lines, and the panes show the weights
        overrides = [override for override in overrides if not override.startswith(("weights ", "bias "))]
    if dropped_row_count := problem.source_dataset.dropped_row_count:
        overrides.append(f"{format_count(dropped_row_count, 'row')} left out")

    name_width = min(MIN_NAME_WIDTH, cell_len(problem.dataset.name)) + len(edited_marker)
    settings_width = sum(len(SEPARATOR + part) for part in (rate, *overrides) if part)
    extra_lines: list[Text] = []
    if width >= 40 and name_width + settings_width + RESERVED_WIDTH > width:
        extra_lines = _pack_lines(overrides, width - 2)
        overrides = []

    available_width = width - measure_line(format_run_state(state)) - 4
    epoch = position = "start"
    if snapshot.step:
        epoch = f"epoch {snapshot.epoch:,}"
        position = f"{epoch}, row {snapshot.step_in_epoch:,} of {snapshot.epoch_length:,}"
    arithmetic = "" if problem.settings.floats else get_arithmetic_name(problem)  # or it is an override
    for parts in ([position, rate, arithmetic], [epoch, rate, arithmetic], [epoch, rate], [rate]):
        details = Text("".join(SEPARATOR + part for part in parts if part))
        for override in overrides:
            details.append(SEPARATOR).append(override, "accent")
        if name_width + measure_line(details) <= available_width:
            break
    name_width = max(8, available_width - measure_line(details) - len(edited_marker))
    name = truncate_text(problem.dataset.name, name_width)
    return [Text.assemble((name, "title"), (edited_marker, "accent"), details), *extra_lines]


def _format_rate(snapshot: RunSnapshot) -> str:
    """Return the learning rate in `snapshot` and any decayed value, or "" if the learner has no rate."""
    learner = snapshot.problem.learner
    if "rate" not in learner.supported_settings:
        return ""
    text = f"rate {format_compact(snapshot.rate, 9)}"
    if "≈" in text and len(ratio := format_exact(snapshot.rate, ratio=True)) <= 9:
        text = f"rate {ratio}"
    if snapshot.last_step and learner.settings.ease and snapshot.step > learner.settings.ease:
        text += f", eased to {format_compact(snapshot.last_step.rate, 6)}"
    return text


def _pack_lines(parts: list[str], width: int) -> list[Text]:
    """Join `parts` with separators into as few lines of `width` cells as their order allows."""
    lines: list[str] = []
    for part in parts:
        if lines and cell_len(lines[-1] + SEPARATOR + part) <= width:
            lines[-1] += SEPARATOR + part
        else:
            lines.append(part)
    return [Text(line, "accent") for line in lines]
