"""A file to open, with the options to open it by."""

from dataclasses import dataclass
from pathlib import Path

from perceptron.io.tables.source import TableSource
from perceptron.loading import RunOptions


@dataclass(frozen=True)
class TableRequest:
    """The arguments of `RunOptions.open_run`, kept so that it can be retried with other columns."""

    file: Path | TableSource  # a source has been read already, which a pipe allows only once
    options: RunOptions
    test_source: TableSource | None = None

    def read_source(self) -> TableSource:
        """Return the contents of `file`, reading it if it is a path."""
        if isinstance(self.file, TableSource):
            return self.file
        return TableSource.from_path(str(self.file.absolute()))
