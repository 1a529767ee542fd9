"""How the command line and the screen word the option references in the core's messages."""

from perceptron.messages import OptionReference


def format_as_flag(reference: OptionReference) -> str:
    """Return `reference` as a command-line flag, such as `--positive` or `--missing fill`."""
    if reference.value is None or reference.value is True:
        return f"--{reference.name}"
    return f"--{reference.name} {reference.value}"


def format_as_label(reference: OptionReference) -> str:
    """Return `reference` as the label of a form field, such as `'rate'` or `'missing: fill'`."""
    if reference.value is None or reference.value is True:
        return f"'{reference.name}'"
    return f"'{reference.name}: {reference.value}'"


def format_for_dataset_note(reference: OptionReference) -> str:
    """Return `reference` for a note on screen: the key that ignores a column, or else the flag."""
    if reference.name == "ignore" and reference.value is not None:
        return "the key I"
    return format_as_flag(reference)
