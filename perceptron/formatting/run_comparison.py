"""Labels that distinguish the runs in a comparison."""

from collections.abc import Sequence

from perceptron.number_format import format_compact
from perceptron.training.snapshot import RunSnapshot

PIN_NAMES = "ABC"  # the letter of each pinned run


def name_pinned_runs(snapshots: Sequence[RunSnapshot]) -> list[tuple[str, RunSnapshot]]:
    """Return each of the pinned `snapshots` after its letter."""
    return list(zip(PIN_NAMES, snapshots, strict=False))


def describe_run_differences(snapshots: Sequence[RunSnapshot]) -> list[str]:
    """Return, for each of `snapshots`, its values of the settings that differ, or its rate if none does."""
    options_by_run = [
        snapshot.problem.settings.format_options() | {"rate": format_compact(snapshot.rate, 7)}
        for snapshot in snapshots
    ]
    names = [name for name in options_by_run[0] if len({options[name] for options in options_by_run}) > 1]
    descriptions = []
    for options in options_by_run:
        labels = [_format_setting(name, options[name]) for name in names or ["rate"]]
        descriptions.append(", ".join(filter(None, labels)) or "plain")
    return descriptions


def _format_setting(name: str, value: str) -> str:
    """Return a short label for the setting `name` at `value`, or "" if it is off or unset."""
    if value in ("off", ""):
        return ""
    if value == "on":
        return name
    return value if name in ("learner", "order", "start") else f"{name} {value}"
