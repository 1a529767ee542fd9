"""Column types that a file format or a DataFrame declares. A declared type overrides type inference."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DeclaredType:
    """The declared type of one column.

    Attributes:
        kind: "numeric" cells are parsed as numbers. "nominal" cells are categories, compared exactly.
            "string" cells are categories too, but the column is excluded if it identifies the rows.
            A "date" column is excluded if it identifies the rows, and is an error otherwise.
        categories: The values of a "nominal" column, if listed. Any other value is an error.

    In a "nominal" or "string" column, only an empty cell is a missing value: `NA` and `?` are categories.
    """

    kind: Literal["numeric", "nominal", "string", "date"]
    categories: tuple[str, ...] = ()
