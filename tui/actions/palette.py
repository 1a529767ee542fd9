"""The entries of the command palette."""

from collections.abc import Iterable, Iterator
from functools import partial
from inspect import isawaitable

from perceptron.datasets import BUILTIN_DATASETS
from perceptron.learners import LEARNERS
from tui.actions import datasets, help, lessons, settings, views
from tui.actions.action import Action
from tui.app_state import AppState
from tui.dialogs.palette import OptionPalette
from tui.dialogs.picker import PickerOption
from tui.formatting.glossary import GLOSSARY


async def open_palette(state: AppState, actions: Iterable[Action]) -> None:
    """Offer the enabled `actions`, and every view, learner, dataset, lesson and term. Run the choice."""
    state.playback.pause()
    options = [
        PickerOption(action.description, action, action.help_text, action.keys.partition(" ")[0])
        for action in (*actions, *_create_palette_actions(state))
        if action.is_listed and action.is_available(state) and not action.get_disabled_reason(state)
    ]
    action = await OptionPalette(options, "Find a command, dataset, learner, view, lesson or word").ask()
    if action and isawaitable(result := action.run_callback(state)):
        await result


def _create_palette_actions(state: AppState) -> Iterator[Action]:
    """Yield an action for each view, learner, dataset, lesson and glossary term."""
    snapshot = state.run.take_snapshot()
    for view in state.get_applicable_views(snapshot):
        yield Action(
            "show_view", "", f"View: {view.get_tab_label(snapshot)}", partial(views.show_view, name=view.name)
        )
    for name, learner_class in LEARNERS.items():
        yield Action(
            "select_learner",
            "",
            f"Learner: {name}",
            partial(settings.select_learner, name=name),
            modifies="settings",
            help_text=learner_class.description,
        )
    for name, dataset in BUILTIN_DATASETS.items():
        yield Action(
            "open_built_in_dataset",
            "",
            f"Dataset: {name}",
            partial(datasets.open_built_in_dataset, name=name),
            modifies="data",
            help_text=dataset.description,
        )
    for number, lesson in enumerate(state.lessons, 1):
        description = f"Lesson {number}: {lesson.title}"
        yield Action("switch_lesson", "", description, partial(lessons.switch_lesson, lesson=lesson))
    for term, definition in GLOSSARY.items():
        callback = partial(help.show_definition, term=term)
        yield Action("show_definition", "", f"Word: {term}", callback, help_text=definition)
