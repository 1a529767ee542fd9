"""Running a slow job in a thread worker, with a progress dialog."""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.worker import WorkerCancelled, WorkerFailed, get_current_worker

from tui.app_state import AppState
from tui.dialogs.base import ACTION_WORKER_GROUP, Dialog
from tui.dialogs.controls import StyledLines
from tui.widgets.messages import UpdateRequested

ResultT = TypeVar("ResultT")
ReportProgress = Callable[[str], None]

MESSAGE_DELAY_SECONDS = 0.015  # a job that ends sooner shows nothing
PROGRESS_INTERVAL_SECONDS = 0.1


class JobProgress:
    """The status of a running job, written by its thread and read by `ProgressDialog`."""

    def __init__(self) -> None:
        self.text = "Working…"
        self._start_time = monotonic()

    @property
    def elapsed_seconds(self) -> float:
        return monotonic() - self._start_time

    def report_progress(self, text: str) -> None:
        """Record `text`. Raises WorkerCancelled, which ends the job, if its worker has been cancelled."""
        self.text = text
        if get_current_worker().is_cancelled:
            raise WorkerCancelled


class ProgressDialog(Dialog[None]):
    """Shows `progress` until `run_job` dismisses it. The app cancels the job on Escape or ctrl+c."""

    def __init__(self, state: AppState, title: str, progress: JobProgress) -> None:
        super().__init__(state, title, is_small=True)
        self.progress = progress
        self._status = StyledLines(state.theme, self._build_status, "status")

    def compose_body(self) -> ComposeResult:
        yield self._status

    def update_body(self) -> None:
        self._status.reload_lines()

    def _build_status(self, width: int) -> list[Text]:
        return [Text.assemble(self.progress.text, (f"  {self.progress.elapsed_seconds:.1f} s", "dim"))]

    def on_mount(self) -> None:
        self.set_interval(PROGRESS_INTERVAL_SECONDS, self.update_content)


async def run_job(state: AppState, title: str, job: Callable[[ReportProgress], ResultT]) -> ResultT:
    """Run `job` in a thread worker, and return its result or raise its exception. Call it from a worker.

    `job` receives a function that reports its progress. While it runs, `title` is shown: first as a
    message, and then in a progress dialog.
    """
    state.playback.pause()
    app = get_current_worker().node.app
    progress = JobProgress()
    worker = app.run_worker(
        partial(job, progress.report_progress),
        group=ACTION_WORKER_GROUP,
        description=title,
        exit_on_error=False,
        thread=True,
    )
    result = asyncio.ensure_future(worker.wait())
    dialog = None
    try:
        await asyncio.wait([result], timeout=MESSAGE_DELAY_SECONDS)
        if not result.done():
            state.show_plain_message(f"{title}…", "dim")
            app.post_message(UpdateRequested(is_urgent=True))
            await asyncio.wait([result], timeout=PROGRESS_INTERVAL_SECONDS)
        if not result.done():
            dialog = ProgressDialog(state, title, progress)
            dialog.apply_breakpoints()
            await app.push_screen(dialog)
        await asyncio.wait([result])  # awaiting it directly would turn a cancellation into an error
        return result.result()
    except WorkerFailed as failure:
        raise failure.error from None
    finally:
        state.clear_message()
        # Retrieving the exception of an abandoned wait keeps asyncio from logging it.
        result.add_done_callback(lambda future: future.cancelled() or future.exception())
        if dialog is not None and dialog.is_current:
            dialog.dismiss(None)
