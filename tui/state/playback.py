"""Advancing a run in slices of a few milliseconds, so that keys are handled in between."""

from time import perf_counter

from perceptron.training.run import UNLIMITED, JitPolicy, Run

SPEEDS = (1, 2, 5, 10, 20, 50, 100, 1000, 10_000, UNLIMITED)  # steps per second
MIN_DEFAULT_SPEED = 5
GRADIENT_EPOCHS_PER_SECOND = 10  # gradient descent needs far more epochs than the perceptron's rule
SLICE_SECONDS = 0.004
FINAL_SLICE_SECONDS = 0.08  # for finishing a rewind when it is paused
MIN_PLAYBACK_PAUSE_SECONDS = 0.015  # between slices at a limited speed
MAX_CATCH_UP_SECONDS = 0.25  # steps that were due longer ago are not made up for
JIT_LOADING_PAUSE_SECONDS = 0.1  # lets Numba load sooner; its first slice makes up the steps


class PlaybackController:
    """Plays a run at a chosen speed, or seeks to a step. The app calls `run_slice` while `is_busy`."""

    def __init__(self, run: Run, pause_seconds: float = 0.001) -> None:
        """`pause_seconds` is the pause after each slice, which bounds the CPU share of the run."""
        self.jit_policy = JitPolicy()
        self._selected_speed: int | None = None  # once the user has chosen one, it applies to every run
        self._pause_seconds = pause_seconds
        self._until_mistake = False
        self._next_step_time = 0.0
        self.set_run(run)

    def set_run(self, run: Run) -> None:
        """Control `run` from now on, paused."""
        self.run = run
        run.trainer.jit_policy = self.jit_policy
        self.is_playing = False
        self.is_rewinding = False  # replaying from an earlier checkpoint
        self._target_step: int | None = None

    @property
    def speed(self) -> int:
        """The steps per second: the user's choice, or else enough for at least an epoch a second."""
        if self._selected_speed is not None:
            return self._selected_speed
        epochs_per_second = GRADIENT_EPOCHS_PER_SECOND if self.run.problem.learner.has_float_errors else 1
        min_speed = max(MIN_DEFAULT_SPEED, self.run.epoch_length * epochs_per_second)
        return next(speed for speed in SPEEDS if speed >= min_speed)

    @property
    def is_busy(self) -> bool:
        return self.is_playing or self._target_step is not None

    @property
    def pending_step(self) -> int:
        """The step that a relative move counts from. It is at most an epoch ahead, to limit a held key."""
        step, target_step = self.run.step, self._target_step
        if target_step is None or target_step == UNLIMITED:
            return step
        return target_step if self.is_rewinding else min(target_step, step + self.run.epoch_length)

    @property
    def status_text(self) -> str:
        """The activity for the status bar, or "" if paused."""
        if self.is_playing:
            return "running flat out" if self.speed == UNLIMITED else f"running {self.speed:,}/s"
        if self._target_step is None:
            return ""
        return "rewinding" if self.is_rewinding else "running"

    def seek_to(self, target_step: int, *, until_mistake: bool = False, replay: bool = False) -> None:
        """Start moving to `target_step`, or to the next mistake if `until_mistake`, and run one slice.

        With `replay`, the steps on the way are not displayed, as in a rewind.
        """
        self.is_playing = False
        self._target_step = max(0, target_step)
        self._until_mistake = until_mistake
        continues_rewind = self.is_rewinding and target_step < UNLIMITED
        self.is_rewinding = replay or target_step < self.run.step or continues_rewind
        if not until_mistake:
            self.run.skip_to_checkpoint(target_step)
        self.run_slice()

    def play(self) -> None:
        """Start playing at `speed`."""
        self.pause()
        self.is_playing = True
        self._next_step_time = perf_counter()

    def pause(self) -> None:
        """Stop playing or seeking. A rewind gets `FINAL_SLICE_SECONDS` more to reach its target."""
        if self.is_rewinding and self._target_step is not None:
            self.run.seek(self._target_step, perf_counter() + FINAL_SLICE_SECONDS)
        self.is_playing = self.is_rewinding = False
        self._target_step = None

    def change_speed(self, direction: int) -> None:
        """Select the next faster (`direction` 1) or slower (-1) of `SPEEDS`."""
        self._selected_speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + direction))]
        self._next_step_time = min(self._next_step_time, perf_counter() + 1 / self.speed)

    def run_slice(self) -> float | None:
        """Train for at most `SLICE_SECONDS`. Return the seconds until the next slice, or None if done."""
        start_time = perf_counter()
        if self._target_step is not None:
            if self.run.seek(
                self._target_step, start_time + SLICE_SECONDS, until_mistake=self._until_mistake
            ):
                self._target_step = None
                self.is_rewinding = False
        elif self.is_playing and start_time >= self._next_step_time:
            self._take_due_steps(start_time)
        if not self.is_busy:
            return None

        if self.jit_policy.is_loading:
            delay = JIT_LOADING_PAUSE_SECONDS
        else:
            delay = self._pause_seconds * max(1, (perf_counter() - start_time) / SLICE_SECONDS)
        if self.is_playing:
            min_delay = MIN_PLAYBACK_PAUSE_SECONDS if self.speed < UNLIMITED else 0
            delay = max(delay, min_delay, self._next_step_time - perf_counter())
        return delay

    def _take_due_steps(self, now: float) -> None:
        """Take the steps that are due by `now` at `speed`, as far as one slice allows."""
        self._next_step_time = max(self._next_step_time, now - MAX_CATCH_UP_SECONDS)
        start_step = self.run.step
        due_count = 1 + int((now - self._next_step_time) * self.speed)
        self.run.seek(min(UNLIMITED, start_step + due_count), now + SLICE_SECONDS)
        self._next_step_time += (self.run.step - start_step) / self.speed
        self.is_playing = not self.run.is_finished
