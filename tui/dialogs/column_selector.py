"""A form for choosing how a table is read, under a preview of its rows."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from rich.cells import cell_len
from rich.text import Text

from perceptron.data.dataset import TableOptions
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import MISSING_MARKERS, normalize_category, normalize_text
from perceptron.io.tables.column_selection import ColumnSelectionError, find_binary_columns
from perceptron.messages import render_message
from perceptron.settings.values import parse_names
from perceptron.text_format import sanitize_text
from perceptron.text_width import align_left, truncate_text
from tui.app_state import AppState
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField
from tui.formatting.options import format_as_label

ResultT = TypeVar("ResultT")

AUTOMATIC = "(automatic)"
ONE_VS_REST = "one against the rest"
TWO_CLASSES = "two classes"
MULTICLASS = "multiclass"
CLASS_MODES = (ONE_VS_REST, TWO_CLASSES, MULTICLASS)
PREVIEW_ROW_COUNT = 4
MAX_PREVIEW_COLUMNS = 30
MAX_PREVIEW_CELL_WIDTH = 15


class ColumnSelector(FormDialog[ResultT]):
    """Asks for the choices that `error` leaves open, and is dismissed with the result of `read_table`.

    `options` are those that the file `file_name` was last read with.
    """

    def __init__(
        self,
        state: AppState,
        file_name: str,
        error: ColumnSelectionError,
        options: TableOptions,
        read_table: Callable[[TableOptions], Awaitable[ResultT]],
    ) -> None:
        self._error = error
        self._options = options
        layout = error.layout
        self._index_by_name = {layout.column_names[index]: index for index in layout.data_columns}
        super().__init__(
            state,
            f"Columns of {file_name}",
            self._create_fields(),
            lambda values: read_table(self._parse_options(values)),
            intro=_format_reason(error, file_name),
            submit_label="opens",
            input_width=24,
        )
        self._label_values: list[str] = []
        self._update_class_choices()
        self.current_field = self.visible_fields[0]
        if error.incomplete_columns:
            self.current_field = self.fields_by_name["missing"]
            self.current_field.text = options.missing or "fill"
        elif error.label_values and not set(find_binary_columns(layout)) - {error.label_index}:
            self.current_field = self.visible_fields[1]

    def _create_fields(self) -> list[FormField]:
        options = self._options
        if options.multiclass:
            class_mode = MULTICLASS
        else:
            class_mode = TWO_CLASSES if len(options.classes) == 2 else ONE_VS_REST
        label_name = self._error.layout.column_names[self._error.label_index]
        return [
            FormField("label", label_name, "the column to learn", list(self._index_by_name)),
            FormField("learn", class_mode, "or two classes, or multiclass", CLASS_MODES),
            FormField("class 1", help_text="the label whose target is 1"),
            FormField("class 0", help_text="rows with other labels are left out"),
            FormField("target", ",".join(options.target), "or columns to learn as numbers"),
            FormField("features", ",".join(options.features), "names or numbers; empty means all"),
            FormField("ignore", ",".join(options.ignore), "columns to leave out"),
            FormField("words", ",".join(options.words), "numbers that are only categories"),
            FormField(
                "missing",
                options.missing or AUTOMATIC,
                "drop such rows, or fill the gaps",
                choices=(AUTOMATIC, "drop", "fill"),
            ),
            FormField(
                "header",
                options.header or AUTOMATIC,
                "whether the first row is names",
                choices=(AUTOMATIC, "yes", "no"),
            ),
            FormField("sheet", options.sheet, "of a workbook; empty: the fullest"),
            FormField("encoding", options.encoding, "such as cp1252; empty: detected"),
        ]

    @property
    def _label_index(self) -> int:
        return self._index_by_name[self.fields_by_name["label"].text]

    @property
    def visible_fields(self) -> list[FormField]:
        has_classes = not self.fields_by_name["target"].text.strip()
        has_many_classes = has_classes and len(self._label_values) > 2
        class_mode = self.fields_by_name["learn"].text if has_many_classes else None
        is_visible = {
            "label": has_classes,
            "learn": class_mode is not None,
            "class 1": has_classes and class_mode != MULTICLASS,
            "class 0": class_mode == TWO_CLASSES,
        }
        return [field for field in self.fields if is_visible.get(field.name, True)]

    def handle_field_change(self, field: FormField) -> None:
        super().handle_field_change(field)
        if field.name == "label":
            self._update_class_choices()
        elif field.name == "learn":
            field.help_text = "or " + ", or ".join(mode for mode in CLASS_MODES if mode != field.text)

    def _list_label_values(self) -> list[str]:
        """Return the distinct values of the label column: all of them if known, or else the sample's."""
        if self._label_index == self._error.label_index and self._error.label_values:
            return list(self._error.label_values)
        cells = self._error.layout.get_sample_column(self._label_index)
        text_by_category = {normalize_category(cell): normalize_text(cell) for cell in cells}
        return [text for key, text in sorted(text_by_category.items()) if key not in MISSING_MARKERS]

    def _update_class_choices(self) -> None:
        """Offer the values of the selected label column in the fields "class 1" and "class 0"."""
        values = self._label_values = self._list_label_values()
        positive_field, negative_field = self.fields_by_name["class 1"], self.fields_by_name["class 0"]
        positive_field.choices = [AUTOMATIC, *values] if len(values) <= 2 else values
        is_positive_known = self._options.positive in values
        positive_field.text = self._options.positive if is_positive_known else positive_field.choices[0]
        negative_field.choices = values
        candidates = (*self._options.classes, *values)
        negative_field.text = next(
            (value for value in candidates if value in values and value != positive_field.text), ""
        )

    def _parse_options(self, values: FormValues) -> TableOptions:
        """Return the table options that the submitted `values` describe."""
        texts = {name: "" if text == AUTOMATIC else text.strip() for name, text in values.items()}
        class_mode = texts.get("learn")
        old = self._options
        new = TableOptions(
            header=texts["header"],
            missing=texts["missing"],
            sheet=texts["sheet"],
            encoding=texts["encoding"],
            multiclass=class_mode == MULTICLASS,
        )
        if (new.header, new.sheet, new.encoding) != (old.header, old.sheet, old.encoding):
            return new  # the columns may have other names now
        if class_mode == TWO_CLASSES and texts["class 0"] == texts["class 1"]:
            raise InputError("choose two different classes", "class 0")
        return replace(
            new,
            label=texts.get("label", ""),
            target=parse_names(texts["target"]),
            positive=texts.get("class 1", ""),
            classes=(texts["class 0"], texts["class 1"]) if class_mode == TWO_CLASSES else (),
            features=parse_names(texts["features"]),
            ignore=parse_names(texts["ignore"]),
            words=parse_names(texts["words"]),
        )

    def build_header(self, width: int) -> list[Text]:
        return [*super().build_header(width), *self._build_preview(width), Text()]

    def _build_preview(self, width: int) -> list[Text]:
        """Return the header and some sample rows, in the columns nearest the label that fit in `width`."""
        layout, label_index = self._error.layout, self._label_index
        stride = (len(layout.sample_rows) - 1) // PREVIEW_ROW_COUNT + 1
        rows = [layout.column_names, *layout.sample_rows[::stride]]
        nearest_indices = sorted(layout.data_columns, key=lambda index: abs(index - label_index))
        columns: dict[int, list[str]] = {}
        used_width = 0
        for index in nearest_indices[:MAX_PREVIEW_COLUMNS]:
            cells = [truncate_text(normalize_text(row[index]), MAX_PREVIEW_CELL_WIDTH) for row in rows]
            cell_width = max(map(cell_len, cells))
            if columns and used_width + cell_width > width:
                break
            columns[index] = [align_left(cell, cell_width + 2) for cell in cells]
            used_width += cell_width + 2
        lines: list[Text] = []
        for y in range(len(rows)):
            style = "text" if y else "title"
            spans = [(columns[j][y], "accent" if j == label_index else style) for j in sorted(columns)]
            lines.append(Text.assemble(*spans))
        return lines


def _format_reason(error: ColumnSelectionError, file_name: str) -> list[Text]:
    """Return the cause of `error` as a sentence, without `file_name` or the advice after a semicolon."""
    message = sanitize_text(render_message(error.message, format_as_label))
    reason = message.removeprefix(f"{sanitize_text(file_name)}: ").partition(";")[0]
    return [Text(f"{reason[:1].upper()}{reason[1:]}.", "accent")] if reason else []
