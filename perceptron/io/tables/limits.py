"""Size limits for tables, and checks that run before the expensive work."""

from perceptron.data.dataset import MAX_CELLS as MAX_CELLS
from perceptron.data.dataset import MAX_FEATURES as MAX_FEATURES
from perceptron.errors import InputError

MAX_BYTES = 200_000_000
# A saved run holds a table and its test rows, and any table that can be opened must be able to be saved.
MAX_SAVED_RUN_BYTES = 1_200_000_000
MAX_LINE_BYTES = 1_000_000  # also the limit for one quoted cell
MAX_ROWS = 1_000_000
MAX_SHEET_CELLS = 20_000_000  # includes empty cells, which take memory too
MAX_CLASSES = 26

SAVED_RUN_MARKER = "# A perceptron-tui run."
MARKER_SEARCH_BYTES = 40


def has_saved_run_marker(data: bytes) -> bool:
    """Return whether `data` starts with the comment that heads a saved run."""
    return SAVED_RUN_MARKER.encode() in data[:MARKER_SEARCH_BYTES]


def check_byte_count(size: int, subject: str = "the file", max_bytes: int | None = None) -> None:
    """Raise InputError, naming `subject`, if `size` is over `max_bytes` (by default, MAX_BYTES)."""
    max_bytes = max_bytes or MAX_BYTES
    if size > max_bytes:
        raise InputError(f"{subject} is over the limit of {max_bytes // 10**6:,} MB")


def count_lines(data: bytes, end: int | None = None) -> int:
    """Return the number of line endings (LF, CRLF or CR) in `data[:end]`."""
    return max(data.count(ending, 0, end) if ending in data else 0 for ending in (b"\n", b"\r"))


def check_lines(data: bytes) -> None:
    """Raise InputError if `data` has a line over MAX_LINE_BYTES, or far more lines than MAX_ROWS."""
    start = 0
    while (end := start + MAX_LINE_BYTES) < len(data):
        last_ending = max(data.rfind(b"\n", start, end), data.rfind(b"\r", start, end))
        if last_ending < 0:
            line_number = count_lines(data, start) + 1
            raise InputError(
                f"line {line_number} is too long: the limit is {MAX_LINE_BYTES // 10**6} MB for a line"
            )
        start = last_ending + 1
    line_count = count_lines(data)
    if line_count > 4 * MAX_ROWS:  # leaves an allowance for blank lines and comments
        check_shape(line_count, 0)


def check_shape(row_count: int, feature_count: int, detail: str = "") -> None:
    """Raise InputError if a table of `row_count` rows and `feature_count` features is over a limit.

    `detail` is appended to a message about features or cells.
    """
    if row_count > MAX_ROWS:
        raise InputError(f"the table is over the limit of {MAX_ROWS:,} rows")
    if feature_count > MAX_FEATURES:
        raise InputError(f"{feature_count:,} features is over the limit of {MAX_FEATURES:,}" + detail)
    if row_count * feature_count > MAX_CELLS:
        raise InputError(
            f"{row_count:,} rows of {feature_count:,} features is over the limit of {MAX_CELLS:,} cells"
            + detail
        )
