"""Cooperative timeouts and cancellation for the separability search."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from time import monotonic


class SearchAbortedError(Exception):
    """The search passed its deadline, or was cancelled."""


@dataclass(frozen=True)
class Deadline:
    """An `end_time` on the monotonic clock, and a function that reports cancellation. By default, neither."""

    end_time: float = inf
    is_cancelled: Callable[[], bool] = lambda: False

    @property
    def remaining_seconds(self) -> float:
        """The time until `end_time`; negative after it."""
        return self.end_time - monotonic()

    def raise_if_expired(self) -> None:
        """Raise SearchAbortedError if `end_time` has passed or the search was cancelled."""
        if self.remaining_seconds < 0 or self.is_cancelled():
            raise SearchAbortedError

    def limit_to(self, timeout: float) -> Deadline:
        """Return this deadline, or one `timeout` seconds from now if that is earlier."""
        return replace(self, end_time=min(self.end_time, monotonic() + timeout))


NO_DEADLINE = Deadline()
