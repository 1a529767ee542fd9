"""Flow control, which keeps frames from queuing up on a slow connection.

SSH buffers megabytes, so a completed write doesn't show that anything was delivered. Instead a device
status query follows each batch of output, and the terminal's reply acknowledges that batch. A terminal
that never replies is assumed to be on a slow connection.
"""

from collections import deque
from collections.abc import Callable
from threading import Lock
from time import monotonic
from typing import NamedTuple

STATUS_QUERY = "\x1b[5n"
STATUS_REPLY = b"\x1b[0n"
# The undelivered bytes above which a frame is delayed: in a stream of frames, and after an isolated key.
STREAM_WINDOW_BYTES = 3_000
KEY_WINDOW_BYTES = 16_000
QUERY_INTERVAL_BYTES = 1_500
ASSUMED_BYTES_PER_SECOND = 28_000  # until the terminal has replied
MIN_BYTES_PER_SECOND = 2_000  # after that, so that a lost reply doesn't block output for ever
LOW_LATENCY_SECONDS = 0.05
REPLY_TIMEOUT_SECONDS = 2


class _PendingQuery(NamedTuple):
    """A status query that has had no reply yet."""

    sent_bytes: int  # the total output before it
    sent_time: float


class FlowController:
    """Estimates how much output is still undelivered, and so when the next frame may be sent. Thread-safe."""

    def __init__(self) -> None:
        self.send_frame: Callable[[str], None] | None = None  # set by the driver
        self.has_replied = False
        self.is_low_latency = False  # whether any reply came within LOW_LATENCY_SECONDS
        self._lock = Lock()
        self._sent_bytes = 0
        self._sent_bytes_at_query = 0
        self._delivered_bytes = 0.0
        self._estimate_time = monotonic()
        self._pending_queries: deque[_PendingQuery] = deque()

    @property
    def is_awaiting_reply(self) -> bool:
        """Whether a terminal that is known to reply has a query outstanding."""
        return self.has_replied and bool(self._pending_queries)

    def record_sent_bytes(self, byte_count: int) -> None:
        """Add `byte_count` to the total output."""
        with self._lock:
            self._update_delivery_estimate()
            self._sent_bytes += byte_count

    def take_status_query(self) -> str:
        """Return the query to send after a batch, and record it as pending; or "" if none is due."""
        with self._lock:
            is_due = self._sent_bytes - self._sent_bytes_at_query >= QUERY_INTERVAL_BYTES
            is_awaiting_first_reply = bool(self._pending_queries) and not self.has_replied
            if not is_due or is_awaiting_first_reply:
                return ""
            self._sent_bytes_at_query = self._sent_bytes
            self._pending_queries.append(_PendingQuery(self._sent_bytes, monotonic()))
            return STATUS_QUERY

    def record_reply(self) -> None:
        """Mark the output before the oldest pending query as delivered."""
        with self._lock:
            self.has_replied = True
            if self._pending_queries:
                query = self._pending_queries.popleft()
                self._delivered_bytes = max(self._delivered_bytes, query.sent_bytes)
                if monotonic() - query.sent_time < LOW_LATENCY_SECONDS:
                    self.is_low_latency = True

    def get_frame_delay(self, *, is_isolated_key: bool) -> float:
        """Return 0 if a frame may be sent now, or else the seconds to wait before checking again.

        A frame that responds to an isolated key press (`is_isolated_key`) gets a larger window.
        """
        window_bytes = KEY_WINDOW_BYTES if is_isolated_key else STREAM_WINDOW_BYTES
        with self._lock:
            self._update_delivery_estimate()
            excess_bytes = self._sent_bytes - self._delivered_bytes - window_bytes
        if excess_bytes <= 0:
            return 0.0
        if not self.has_replied:
            return min(0.02, excess_bytes / ASSUMED_BYTES_PER_SECOND + 0.001)
        if self.send_frame:
            self.send_frame("")  # queries any output that was sent before the first reply arrived
        return 0.005

    def _update_delivery_estimate(self) -> None:
        """Advance the delivered byte count at the assumed speed, and drop a query that has timed out."""
        now = monotonic()
        bytes_per_second = MIN_BYTES_PER_SECOND if self.has_replied else ASSUMED_BYTES_PER_SECOND
        estimate = self._delivered_bytes + bytes_per_second * (now - self._estimate_time)
        self._delivered_bytes = min(self._sent_bytes, estimate)
        self._estimate_time = now
        # If a query with a lost reply stayed pending, every later reply would match the wrong query.
        if self.is_awaiting_reply:
            query = self._pending_queries[0]
            if query.sent_bytes <= self._delivered_bytes and now - query.sent_time > REPLY_TIMEOUT_SECONDS:
                self._pending_queries.popleft()
