"""The settings form, built from the table of options."""

from collections.abc import Awaitable, Callable

from rich.text import Text

from perceptron.learners import LEARNERS, OPTIONS, get_learner_class
from perceptron.settings.schema import COURSE_PRESETS, ORDER_NAMES, Settings
from tui.app_state import AppState
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField

EXPLICIT_ORDER = "by number"


class SettingsForm(FormDialog[None]):
    """Edits the settings that the selected learner supports, and passes their texts to `submit`."""

    def __init__(self, state: AppState, submit: Callable[[FormValues], Awaitable[None]]) -> None:
        self._settings = state.settings
        self._course = self._settings.like
        texts = self._settings.format_options()
        fields = [
            FormField(
                option.name, texts[option.name], option.help, option.choices, group=option.group.capitalize()
            )
            for option in OPTIONS
        ]
        # An order is either a name or a list of row numbers, which gets a field of its own.
        order_field = next(field for field in fields if field.name == "order")
        order_field.choices = (*ORDER_NAMES, EXPLICIT_ORDER)
        rows_field = FormField("rows", help_text="an epoch's rows, as 2,3,1", group=order_field.group)
        if order_field.text not in ORDER_NAMES:
            rows_field.text, order_field.text = order_field.text, EXPLICIT_ORDER
        fields.insert(fields.index(order_field) + 1, rows_field)

        intro = [Text("Rate, limits and threshold carry on from here; the rest start a new run.", "dim")]
        super().__init__(state, "Settings", fields, submit, intro=intro, input_width=18)
        self._supported_names: set[str] = set()
        self.handle_field_change(self.fields_by_name["learner"])
        self.current_field = self.visible_fields[0]

    @property
    def visible_fields(self) -> list[FormField]:
        names = self._supported_names
        if self.fields_by_name["order"].text == EXPLICIT_ORDER:
            names = names | {"rows"}
        return [field for field in self.fields if field.name in names]

    def get_values(self) -> FormValues:
        values = super().get_values()
        if "rows" in values:
            values["order"] = values.pop("rows")
        return values

    def handle_field_change(self, field: FormField) -> None:
        super().handle_field_change(field)
        if field.name == "like":
            self._apply_course(field.text)
        if field.choices:
            self._update_supported_names()
            self._supported_names.add(field.name)

    def _apply_course(self, course: str) -> None:
        """Fill in the presets of `course`, and reset those of the previous course to their defaults."""
        texts = Settings().with_options({"like": course}).format_options()
        for name in (*COURSE_PRESETS.get(self._course, ()), *COURSE_PRESETS.get(course, ())):
            self.fields_by_name[name].text = texts[name]
        self._course = course

    def _update_supported_names(self) -> None:
        """Find the settings that apply to the selected learner and the other choices."""
        choices = {field.name: field.text for field in self.fields if field.choices and field.name != "order"}
        settings = self._settings.with_options(choices)
        self._supported_names = set(get_learner_class(settings).get_supported_settings(settings))
        self.fields_by_name["learner"].help_text = LEARNERS[settings.learner].description
