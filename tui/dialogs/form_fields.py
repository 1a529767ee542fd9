"""The fields of a form, and their rendering as lines of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from perceptron.settings.options import SWITCH_CHOICES
from perceptron.text_width import align_left, truncate_text
from tui.rendering.rich_text import wrap_line
from tui.rendering.theme import DisplayTheme

MIN_HELP_WIDTH = 12  # with less, help and feedback go under the field


@dataclass(eq=False)
class FormField:
    """A text input or, with `choices`, a selector."""

    name: str
    text: str = ""
    help_text: str = ""
    choices: Sequence[str] = ()
    label: str = ""  # defaults to `name`
    group: str = ""  # the heading that it is listed under
    is_required: bool = False
    is_partly_typed: bool = False  # typing appends to `text` instead of replacing it
    feedback: Text | None = None  # replaces the help text

    def __post_init__(self) -> None:
        self.label = self.label or self.name

    @property
    def is_switch(self) -> bool:
        return tuple(self.choices) == SWITCH_CHOICES


class FormColumns(NamedTuple):
    """The widths of a form's columns: a marker, the label, the input, and then the help."""

    total_width: int
    label_width: int
    input_width: int

    @classmethod
    def fit_fields(cls, fields: Sequence[FormField], total_width: int, max_input_width: int) -> "FormColumns":
        """Return the columns for `fields` in `total_width` cells."""
        label_width = min(max(cell_len(field.label) for field in fields), max(4, total_width // 3))
        input_width = max(5, min(max_input_width, total_width - label_width - 4))
        return cls(total_width, label_width, input_width)

    @property
    def input_x(self) -> int:
        return self.label_width + 3

    @property
    def help_x(self) -> int:
        return self.input_x + self.input_width + 1


def render_fields(
    fields: Sequence[FormField], current_field: FormField, columns: FormColumns, theme: DisplayTheme
) -> Iterator[tuple[FormField | None, Text]]:
    """Yield each line of the form with the field that it belongs to, which is None for a group heading."""
    group = ""
    for field in fields:
        if field.group != group:
            group = field.group
            rule = "─" * (columns.total_width - cell_len(group) - 1)
            yield (
                None,
                Text.assemble((truncate_text(f"{group} ", columns.total_width), "key"), (rule, "edge")),
            )
        for line in _render_field(field, columns, theme, is_current=field is current_field):
            yield field, line


def _render_field(
    field: FormField, columns: FormColumns, theme: DisplayTheme, *, is_current: bool
) -> list[Text]:
    """Return the lines of `field`. Feedback is always wrapped; help is truncated unless `is_current`."""
    line = Text.assemble(
        ("▸ " if is_current else "  ", "accent"),
        (align_left(field.label, columns.label_width) + " ", "title" if is_current else "text"),
        _render_control(field, columns.input_width, theme, is_current=is_current),
    )
    help_width = columns.total_width - columns.help_x
    note = field.feedback or Text(field.help_text, "dim")
    should_wrap = field.feedback is not None or (is_current and cell_len(field.help_text) > help_width)
    if help_width < MIN_HELP_WIDTH:
        return [line, *wrap_line(note, columns.total_width)] if should_wrap else [line]
    if not should_wrap:
        return [Text.assemble(line, " ", (truncate_text(field.help_text, help_width), "dim"))]
    first_line, *other_lines = wrap_line(note, help_width)
    indented_lines = [Text.assemble(" " * columns.help_x, other_line) for other_line in other_lines]
    return [Text.assemble(line, " ", first_line), *indented_lines]


def _render_control(field: FormField, width: int, theme: DisplayTheme, *, is_current: bool) -> Text:
    """Return the checkbox, selector or text box of `field`, `width` cells wide."""
    background = "/pick" if is_current else ""
    if field.choices:
        value = (align_left(field.text, width - 4), f"text{background}")
        if field.is_switch:
            checkbox = "[x] " if field.text == SWITCH_CHOICES[1] else "[ ] "
            return Text.assemble((checkbox, f"key{background}"), value)
        arrow_style = f"key{background}" if is_current else "faint"
        return Text.assemble(("◂ ", arrow_style), value, (" ▸", arrow_style))
    text = truncate_text(field.text, width)
    filler = "_" if theme.depth in ("16", "none") else " "  # these depths have no faint background
    return Text.assemble((text, "text/bar"), (filler * (width - cell_len(text)), "faint/bar"))
