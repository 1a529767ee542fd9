"""A run as one TOML file. docs/files.md describes the format."""

from perceptron.io.tables.limits import has_saved_run_marker
from perceptron.io.tables.source import TableSource

FORMAT_VERSION = 3


def is_saved_run(source: TableSource) -> bool:
    """Return whether `source` is a saved run and not a table, by its extension or its first line."""
    return source.name.lower().endswith(".toml") or has_saved_run_marker(source.data)
