"""A table of text in aligned columns, for standard output."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rich.cells import cell_len

ROWS_PER_PAGE = 2000


def iter_aligned_pages(header: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    """Yield `header` and `rows` as right-aligned columns, in pages of several lines.

    Widths are computed a page at a time, so that columns align without holding every row in memory.
    """
    widths = list(map(cell_len, header))
    remaining_rows = iter(rows)
    is_first_page = True
    while page := list(islice(remaining_rows, ROWS_PER_PAGE)):
        columns = zip(*page, strict=True)
        widths = [max(width, *map(len, column)) for width, column in zip(widths, columns, strict=True)]
        if is_first_page:
            yield "  ".join(
                " " * (width - cell_len(name)) + name for name, width in zip(header, widths, strict=True)
            )
            is_first_page = False
        yield "\n".join("  ".join(map(str.rjust, row, widths)) for row in page)
