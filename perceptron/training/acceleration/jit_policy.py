"""The decision of when to compile the training loop with Numba, and the loading of the compiled loop."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from operator import call
from typing import Any

Function = Callable[..., Any]
# The approximate time to import Numba and read its cache. A shorter job never pays it.
JIT_LOAD_SECONDS = 0.25


class JitPolicy:
    """Tracks time spent in the interpreted loop, and loads a compiled one once that would pay off."""

    def __init__(
        self, enabled: bool = True, run_loader: Callable[[Callable[[], None]], object] = call
    ) -> None:
        """Never compile unless `enabled`. `run_loader` calls the loader; the screen uses a worker for it."""
        self.enabled = enabled
        self.run_loader = run_loader
        self.is_loading = False
        self.jit_threshold_seconds = JIT_LOAD_SECONDS / (10 if "numba" in sys.modules else 1)
        self.interpreted_seconds = 0.0
        self._earlier_job_seconds = 0.0
        self._remaining_seconds = 0.0  # 0 if unknown
        self._compiled_loops: dict[Hashable, Function | None] = {}  # None while loading, or after a failure

    def start_job(self) -> None:
        """Begin another job. Its times start at 0, and the loops that are loaded stay loaded."""
        self._earlier_job_seconds += self.interpreted_seconds
        self.interpreted_seconds = self._remaining_seconds = 0.0

    def add_interpreted_time(self, seconds: float) -> None:
        """Record `seconds` of interpreted work that compiled code could have done."""
        self.interpreted_seconds += seconds

    def set_remaining_time(self, seconds: float) -> None:
        """Record that the rest of the job would take `seconds` interpreted, if it runs to its limit."""
        self._remaining_seconds = seconds

    @property
    def _should_compile(self) -> bool:
        """Whether the job looks far longer than the load time, or has exceeded it and is not about to end.

        If the earlier jobs together have exceeded it, more are likely to follow, so any job qualifies.
        """
        threshold = self.jit_threshold_seconds
        if self._earlier_job_seconds > threshold:
            return True
        elapsed, remaining = self.interpreted_seconds, self._remaining_seconds
        looks_long = remaining >= 4 * threshold and elapsed >= threshold / 15
        is_nearly_finished = 0 < remaining < threshold and elapsed < 4 * threshold
        return looks_long or (elapsed >= threshold and not is_nearly_finished)

    def get_compiled_loop(
        self,
        loop: Function,
        step_function: Function,
        *,
        sign_only: bool,
        dtype: Hashable,
        build_warm_up_arguments: Callable[[], tuple[Any, ...]],
    ) -> Function | None:
        """Return `loop` compiled with `step_function` for inputs of `dtype`, or None if it is not loaded.

        Starts the loading when it is due. For `sign_only`, see `jit.compile_loop`.
        `build_warm_up_arguments` returns arguments of the right types that take no step.
        """
        key = (step_function, sign_only, dtype)

        def load_loop() -> None:
            try:
                # Without Numba, or with a NumPy that it doesn't support, the interpreter is used.
                with suppress(ImportError):
                    self._compiled_loops[key] = _compile_and_warm_up(
                        loop, step_function, build_warm_up_arguments(), sign_only=sign_only
                    )
            finally:
                self.is_loading = False

        if key not in self._compiled_loops:
            if not (self.enabled and self._should_compile):
                return None
            self._compiled_loops[key] = None
            self.is_loading = True
            self.run_loader(load_loop)
        return self._compiled_loops[key]


@cache
def get_shared_policy(step_function: Function) -> JitPolicy:
    """Return the process's one policy for `step_function`. Each step function is compiled separately."""
    return JitPolicy()


def _compile_and_warm_up(
    loop: Function, step_function: Function, arguments: tuple[Any, ...], *, sign_only: bool
) -> Function | None:
    """Return `loop` compiled with `step_function` and called once with `arguments`, or None on failure."""
    from perceptron.training.acceleration import jit

    if not jit.IS_JIT_ENABLED:
        return None
    # The disk cache may be corrupt in any way, or unwritable: use it, then reset it, then do without it.
    for use_cache, reset_cache in ((True, False), (True, True), (False, False)):
        with suppress(Exception):
            dispatcher = jit.compile_loop(loop, step_function, sign_only=sign_only, use_cache=use_cache)
            if reset_cache:
                dispatcher.recompile()
            dispatcher(*arguments)
            return dispatcher  # type: ignore[no-any-return]
    return None  # the step function uses something that Numba can't compile
