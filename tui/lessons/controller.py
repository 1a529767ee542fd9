"""Presenting a lesson: set up each page, check its task against the live run, and build its text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from perceptron.errors import InputError
from perceptron.models.model import Model
from perceptron.text_format import sanitize_text
from perceptron.training.history import ManualChange
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from perceptron.training.snapshot import RunSnapshot
from tui.lessons.host import LessonHost
from tui.lessons.lesson import Lesson, LessonPage
from tui.lessons.variables import fill_placeholders
from tui.rendering.rich_text import highlight_keys, measure_line
from tui.state.document import Document
from tui.state.render_state import LessonView, RenderState, ViewState

KEYS_BEFORE_HINT = 14
TRIAL_EPOCHS = 5
MAX_TRIAL_STEPS = 500
MAX_INLINE_CHOICES_WIDTH = 76
# Variables that the student can still change after the run has ended.
POST_RUN_VARIABLES = {"separable", "exports", "view", "what-if", "threshold", "precision", "recall"}
# A page that allows a key also allows the key that undoes it.
INVERSE_KEYS = {"+": "-", "-": "+", ",": ".", ".": ",", "c": "U"}

# These show scores, so a page that hides the scores blocks them.
SCORE_REVEALING_KEYS = {"i", "w"}


class _PageStartState(NamedTuple):
    """What is needed to restore the run and the view as they were when a page was opened."""

    problem: TrainingProblem
    changes: dict[int, ManualChange]
    step: int
    model: Model
    pinned_snapshots: tuple[RunSnapshot, ...]
    view_state: ViewState


class LessonController:
    """The state of the open lesson: its current page, whether that is passed, and the feedback shown.

    Methods take the application state as `host`, and the frame that is being drawn as `state`.
    """

    def __init__(self, lesson: Lesson, on_pass: Callable[[], None]) -> None:
        """`on_pass` is called when a page's checks become true, which may happen during playback."""
        self.lesson = lesson
        self.page_index = 0
        self.is_passed = False
        self.is_answered = False  # whether the page's question has had its correct answer
        self._on_pass = on_pass
        self._start_states: dict[int, _PageStartState] = {}  # by page index
        self._feedback = ""  # for a pass or an answer; its placeholders are already filled
        self._key_count = 0  # keys pressed on this page
        self._dataset_name = ""  # of the dataset that this page expects

    @property
    def page(self) -> LessonPage:
        return self.lesson.pages[self.page_index]

    @property
    def is_awaiting_answer(self) -> bool:
        """Whether the page has a question that hasn't been answered correctly."""
        return self.page.has_question and not self.is_answered

    @property
    def hides_scores(self) -> bool:
        """Whether the panes must hide the scores and the predictions."""
        return self.page.hides_scores and not self.is_answered and not self.is_passed

    @property
    def is_done(self) -> bool:
        """Whether the page is passed, or has nothing to pass."""
        return self.is_passed or not (self.page.checks or self.page.has_question)

    @property
    def handles_enter(self) -> bool:
        """Whether the Enter key goes to the lesson. During an unfinished task it goes to the panes."""
        return self.is_passed or self.is_awaiting_answer or not self.page.checks

    def should_block_action(self, keys: Sequence[str], modifies: str) -> bool:
        """Return whether an action would invalidate this page, or a next page that continues its run.

        The action is bound to `keys`, and `modifies` is "data", "rows", "run", "settings" or something else
        that a lesson doesn't depend on.
        """
        page = self.page
        if self.hides_scores and not SCORE_REVEALING_KEYS.isdisjoint(keys):
            return page.mentioned_keys.isdisjoint(keys)
        if self.is_awaiting_answer and page.checks and modifies:  # the task comes after the question
            return page.question_keys.isdisjoint(keys)
        if modifies in ("data", "rows"):
            variable = "data" if modifies == "data" else "edited"
            return page.mentioned_keys.isdisjoint(keys) and variable not in page.checks
        if modifies not in ("run", "settings"):
            return False
        if self.is_done and not self._is_continued_by_next_page():
            return False
        if self.is_passed:
            return True
        allowed_keys = page.mentioned_keys | set(page.solution_keys.split())
        allowed_keys |= {INVERSE_KEYS[key] for key in allowed_keys if key in INVERSE_KEYS}
        if not allowed_keys.isdisjoint(keys):
            return False
        if not page.checks:
            return True
        if modifies == "run":
            return "by-hand" in page.checks
        return bool(page.solution_keys)  # a page without a solution may need any setting

    def _is_continued_by_next_page(self) -> bool:
        """Return whether there is a next page, and it uses this page's run."""
        next_index = self.page_index + 1
        return next_index < len(self.lesson.pages) and not self.lesson.pages[next_index].load_problem

    @property
    def blocked_action_message(self) -> str:
        """The message for a blocked action, with key names in backquotes."""
        if self.is_passed:
            return "This page is done: press `enter` to go on. `L` leaves the lesson."
        if self.is_awaiting_answer:
            return "Answer the question first; `L` leaves the lesson."
        if self.is_done:
            suggestion = "Press `enter` to go on"
        else:
            suggestion = "`H` gives a hint" if self.page.hint else "Do its task first"
        return f"That would spoil this page. {suggestion}; `L` leaves the lesson."

    def can_restart_page(self, page_index: int) -> bool:
        """Return whether the page at `page_index` has its own data, or has been opened before."""
        return bool(self.lesson.pages[page_index].load_problem) or page_index in self._start_states

    def open_page(self, host: LessonHost, page_index: int) -> None:
        """Go to the page at `page_index` with the current run, and record that state for `restart_page`."""
        host.playback.pause()
        page = self.lesson.pages[page_index]
        view = page.view or ("boundary" if page.load_problem else host.view_state.view)
        host.update_view(view=view, is_quiz_active=False, what_if=None, show_proof_overlay=False)
        if page.view or page.has_question or not page.checks:
            host.update_view(is_tuning=False, focused_pane="")
        self._start_states[page_index] = _PageStartState(
            problem=host.run.problem,
            changes=dict(host.run.history.changes),
            step=host.run.step,
            model=host.run.state.model,
            pinned_snapshots=host.document.pinned_snapshots,
            view_state=host.view_state,
        )
        self._reset_page_state(host, page_index)

    def restart_page(self, host: LessonHost, page_index: int) -> None:
        """Go to the page at `page_index`, and restore the run to its state at the start of that page."""
        if load_problem := self.lesson.pages[page_index].load_problem:
            host.open_run(Run(load_problem()))
            self.open_page(host, page_index)
            return
        start = self._start_states[page_index]
        host.open_run(Run(start.problem, start.changes), Document(pinned_snapshots=start.pinned_snapshots))
        host.playback.seek_to(start.step, replay=True)
        host.view_state = start.view_state
        self._reset_page_state(host, page_index)

    def _reset_page_state(self, host: LessonHost, page_index: int) -> None:
        """Make `page_index` the current page, and clear the feedback and the counters that checks read."""
        self.page_index = page_index
        self.is_passed = self.is_answered = False
        self._feedback = ""
        self._key_count = 0
        self._dataset_name = host.problem.dataset.name
        host.quiz_score = [0, 0]
        host.predicted_update_count = 0
        host.export_count = 0

    def toggle_hint(self) -> None:
        """Show the page's hint, or hide it if it is showing."""
        self._key_count = 0 if self._key_count >= KEYS_BEFORE_HINT else KEYS_BEFORE_HINT

    def handle_key_press(self, host: LessonHost, state: RenderState) -> None:
        """Count a key press towards the automatic hint, and evaluate the page's checks in `state`."""
        if self.page.checks and not self.is_awaiting_answer:
            self._key_count += 1
        self.evaluate_checks(host, state)

    def evaluate_checks(self, host: LessonHost, state: RenderState) -> None:
        """Mark the page as passed if all of its checks hold in `state`."""
        page = self.page
        if self.is_passed or self.is_awaiting_answer or not page.checks:
            return
        if self._has_unexpected_data(state) or host.playback.is_rewinding:
            return
        if page.needs_proof and state.separability is None and len(state.snapshot.problem.class_names) == 2:
            return  # the success text needs values from the proof, which is still running
        if all(check(host, state) for check in page.checks.values()):
            self.is_passed = True
            self._feedback = fill_placeholders(page.success_text, host, state)
            self._dataset_name = state.snapshot.problem.dataset.name
            self._on_pass()

    def submit_choice(self, host: LessonHost, choice_number: int) -> None:
        """Answer the page's multiple-choice question with the one-based `choice_number`."""
        choice = self.page.choices[choice_number - 1]
        if choice.rule:
            host.start_run(_run_trial(host.problem, negate_updates=choice.rule == "backwards"))
        feedback = choice.reply or (self.page.reply if choice.right else "Not that one.")
        self._set_answer_result(host, feedback, is_correct=choice.right)

    def submit_answer(self, host: LessonHost, state: RenderState, text: str) -> None:
        """Answer the page's question with the numbers in `text`. Raise InputError if it can't be graded."""
        page = self.page
        assert page.answer is not None
        if page.needs_proof and state.separability is None:
            raise InputError("the margin is still being computed: try again in a moment")
        is_correct = page.answer.grade_input(text, host, state)
        feedback = page.reply if is_correct else f"Not {sanitize_text(text)}. {page.question_hint}"
        self._set_answer_result(host, feedback, is_correct=is_correct)

    def skip_question(self, host: LessonHost) -> None:
        """Leave the page and its run as the correct answer to its question would, if it has a question."""
        for number, choice in enumerate(self.page.choices, 1):
            if choice.right:
                self.submit_choice(host, number)
        self.is_answered = self.page.has_question

    def _set_answer_result(self, host: LessonHost, feedback: str, *, is_correct: bool) -> None:
        """Show `feedback`. If `is_correct`, start the page's task, or pass the page if it has no checks."""
        self._feedback = fill_placeholders(feedback, host, host.build_render_state())
        self._key_count = 0
        self.is_answered = is_correct
        self.is_passed = is_correct and not self.page.checks

    def build_view(self, host: LessonHost, state: RenderState) -> LessonView:
        """Return the lesson panel's title, text and key hints for `state`."""
        page = self.page
        if self.is_passed:
            lines = [_format_success(self._feedback or "Done.")]
        elif self._has_unexpected_data(state):
            warning = "This page needs the lesson's own data, unedited: `R` brings it back."
            explanation = fill_placeholders(page.explanation, host, state)
            lines = [highlight_keys(explanation), highlight_keys(warning, "bad")]
        elif self.is_awaiting_answer:
            lines = self._format_question(host, state)
        else:
            lines = [self._format_task_context(host, state)]
            if page.task:
                lines.append(_format_prompt(fill_placeholders(page.task, host, state)))
        title = f"{self.lesson.title} · {self.page_index + 1} of {len(self.lesson.pages)}"
        return LessonView(title, tuple(lines), self._format_key_hints(), page.needs_proof, self.hides_scores)

    def _format_question(self, host: LessonHost, state: RenderState) -> list[Text]:
        """Return the explanation, the question and its choices, and below them any hint or feedback."""
        page = self.page
        lines = [
            highlight_keys(fill_placeholders(page.explanation, host, state)),
            _format_prompt(fill_placeholders(page.question, host, state)),
            *self._format_choices(host, state),
        ]
        if page.question_hint and self._key_count >= KEYS_BEFORE_HINT:
            hint = highlight_keys(fill_placeholders(page.question_hint, host, state))
            lines.append(Text.assemble(("Hint: ", "accent"), hint))
        elif self._feedback:
            lines.append(Text.assemble(("✗ ", "bad"), highlight_keys(self._feedback)))
        return lines

    def _format_task_context(self, host: LessonHost, state: RenderState) -> Text:
        """Return the text above the task: its hint, or else the reply to the answer or the explanation."""
        page = self.page
        has_failed = page.hint and self._has_failed_run(host, state)
        if has_failed or (page.hint and self._key_count >= KEYS_BEFORE_HINT):
            hint = highlight_keys(fill_placeholders(page.hint, host, state))
            return Text.assemble(("Not yet. " if has_failed else "Hint: ", "accent"), hint)
        if self.is_answered:
            return _format_success(self._feedback or "Yes.")
        return highlight_keys(fill_placeholders(page.explanation, host, state))

    def _format_choices(self, host: LessonHost, state: RenderState) -> list[Text]:
        """Return the page's numbered choices: all on one line if they fit, or else one on each line."""
        lines = [
            Text.assemble(
                (f"  {number})", "key"), " ", highlight_keys(fill_placeholders(choice.text, host, state))
            )
            for number, choice in enumerate(self.page.choices, 1)
        ]
        if lines and sum(map(measure_line, lines)) <= MAX_INLINE_CHOICES_WIDTH:
            return [Text.assemble(*lines)]
        return lines

    def _format_key_hints(self) -> Text:
        """Return the footer's keys for the current page."""
        if self.is_done:
            page_keys = "`enter` goes on"
        elif not self.is_awaiting_answer:
            page_keys = "`H` hint · `R` redo"
        elif self.page.answer:
            page_keys = "type the answer · `H` hint"
        else:
            page_keys = "choose by number"
        return highlight_keys(f"{page_keys} · `pgup` `pgdn` pages · `L` lessons · `?` help · `q` quit", "dim")

    def _has_failed_run(self, host: LessonHost, state: RenderState) -> bool:
        """Return whether the run ended during this page, failing a check that can no longer become true."""
        snapshot, start = state.snapshot, self._start_states[self.page_index]
        has_moved = snapshot.step != start.step or snapshot.model.values != start.model.values
        failed_checks = {name for name, check in self.page.checks.items() if not check(host, state)}
        return bool(snapshot.outcome and has_moved and failed_checks - POST_RUN_VARIABLES)

    def _has_unexpected_data(self, state: RenderState) -> bool:
        """Return whether the dataset in `state` was replaced or edited, and the page didn't ask for it."""
        checks = self.page.checks
        is_replaced = "data" not in checks and state.snapshot.problem.dataset.name != self._dataset_name
        is_edited = bool(checks) and state.has_unsaved_edits and "edited" not in checks
        return is_replaced or is_edited


def _format_prompt(text: str) -> Text:
    """Return `text`, a question or a task, with its marker."""
    return Text.assemble(("▸ ", "accent"), highlight_keys(text, "title"))


def _format_success(text: str) -> Text:
    """Return `text`, the feedback on a correct answer or a passed page, with its marker."""
    return Text.assemble(("✓ ", "good"), highlight_keys(text))


def _run_trial(problem: TrainingProblem, *, negate_updates: bool) -> Run:
    """Return a new run of `problem` after a few epochs.

    With `negate_updates`, each update is replaced by its opposite, recorded as a manual change of weights.
    """
    run = Run(problem)
    for step in run.iter_steps(min(TRIAL_EPOCHS * len(problem.dataset), MAX_TRIAL_STEPS)):
        if negate_updates and step.updated:
            weight_pairs = zip(step.before.values, step.after.values, strict=True)
            run.set_values([2 * old - new for old, new in weight_pairs])
    return run
