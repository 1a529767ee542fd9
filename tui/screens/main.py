"""The main screen: it lays out and draws the panes, and turns keys and their messages into actions."""

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import Layout, WidgetPlacement
from textual.screen import Screen
from textual.widget import Widget

from perceptron.training.problem import TrainingProblem
from tui.actions.dispatch import dispatch_action
from tui.actions.key_hints import explain_unbound_key
from tui.actions.registry import ACTIONS, find_action
from tui.app_state import AppState
from tui.formatting.status import format_status_lines
from tui.formatting.step_equations import format_class_span
from tui.rendering.cell_buffer import CellBuffer
from tui.screens.layout import compute_layout
from tui.state.render_state import FooterEntry, RenderState
from tui.terminal.display import DiffRenderingApp
from tui.widgets import epochs, lesson_panel, messages, step_panel, table, weights
from tui.widgets.base import Pane
from tui.widgets.footer import FooterBar
from tui.widgets.status_bar import StatusBar
from tui.widgets.tabs import TabBar
from tui.widgets.views import VIEW_WIDGETS

PANE_CLASSES: dict[str, type[Pane]] = {
    "status": StatusBar,
    "tabs": TabBar,
    "table": table.TablePane,
    "weights": weights.WeightsPane,
    "epochs": epochs.EpochsPane,
    "compare": epochs.ComparisonPane,
    **VIEW_WIDGETS,
    "step": step_panel.StepPanel,
    "lesson": lesson_panel.LessonPanel,
    "footer": FooterBar,
}
MAX_CURSOR_MOVE = 10**7  # reaches either end of any table
CURSOR_MOVES = {  # (dx, dy) by keys
    "left,h": (-1, 0),
    "right,l": (1, 0),
    "up,k": (0, -1),
    "down,j": (0, 1),
    "pageup": (0, -10),
    "pagedown": (0, 10),
    "home": (0, -MAX_CURSOR_MOVE),
    "end": (0, MAX_CURSOR_MOVE),
}
MAX_FOOTER_CLASS_WIDTH = 10


class _PaneLayout(Layout):
    """Places the panes in the main screen's regions, which depend on content and so can't be CSS."""

    name = "panes"

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> list[WidgetPlacement]:
        assert isinstance(parent, MainScreen)
        parent.fit_panes(size)
        parent.record_arrangement()
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, parent.panes[name])
            for name, region in parent.pane_regions.items()
            if parent.panes[name] in children
        ]


class MainScreen(Screen[None], inherit_bindings=False):
    """The screen with the panes. A frame is `update_layout`, then `draw_panes`, which changes no state."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(
                ",".join("comma" if key == "," else key for key in action.key_names),
                f"perform({name!r})",
                action.description,
                priority=True,
            )
            for name, action in ACTIONS.items()
            if action.keys
        ),
        *(
            Binding(keys, f"move_cursor({dx}, {dy})", priority=True)
            for keys, (dx, dy) in CURSOR_MOVES.items()
        ),
        Binding("tab", "cycle_focus(1)", "Next pane", priority=True),
        Binding("shift+tab", "cycle_focus(-1)", "Previous pane", priority=True),
    ]

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.panes = {name: pane_class(name) for name, pane_class in PANE_CLASSES.items()}
        self.pane_regions: dict[str, Region] = {}
        self.is_stale = True  # whether the state may have changed since the panes were drawn
        self._arranged_regions: dict[str, Region] = {}
        self._layout_size = Size(0, 0)
        self._pane_layout = _PaneLayout()

    @property
    def layout(self) -> Layout:
        return self._pane_layout

    def compose(self) -> ComposeResult:
        yield from self.panes.values()

    def update_layout(self) -> RenderState:
        """Check the lesson, set the regions and `state.visible_panes`, and return what to draw."""
        self._layout_size = self.app.size
        render_state = self._check_lesson()
        regions = self._compute_regions(render_state)
        if tuple(regions) != self.state.visible_panes:
            # A lesson may be waiting for a view to appear, and passing changes the height of its pane.
            self.state.visible_panes = tuple(regions)
            render_state = self._check_lesson()
            regions = self._compute_regions(render_state)
            self.state.visible_panes = tuple(regions)
        if regions != self.pane_regions:
            self.pane_regions = regions
            self.panes["status"].refresh(layout=True)
        return replace(render_state, visible_panes=tuple(regions))

    def draw_panes(self, render_state: RenderState) -> None:
        """Draw `render_state` in each visible pane."""
        self.is_stale = False
        render_state = replace(render_state, footer_entries=_build_footer_entries(self.state))
        changed_lines = {
            name: self.panes[name].update_content(render_state, region.width, region.height)
            for name, region in self.pane_regions.items()
        }
        self._display_lines(changed_lines)

    def _display_lines(self, lines_by_pane: dict[str, list[int]]) -> None:
        """Show the lines in `lines_by_pane`: at once if no pane has moved, and otherwise through Textual."""
        app = self.app
        assert isinstance(app, DiffRenderingApp)
        if self._arranged_regions == self.pane_regions and app.is_displaying(self):
            for name, lines in lines_by_pane.items():
                region = self.pane_regions[name]
                app.screen_buffer.write_buffer_lines(self.panes[name].buffer, region.x, region.y, lines)
            app.send_diff()
            return
        for name, lines in lines_by_pane.items():
            if lines:
                self.panes[name].refresh()

    def record_arrangement(self) -> None:
        """Note that Textual has placed the panes in `pane_regions`."""
        self._arranged_regions = self.pane_regions

    def fit_panes(self, size: Size) -> None:
        """If the terminal has been resized, redraw the panes for `size` and ask the app for a full update."""
        if size != self._layout_size:
            self._layout_size = size
            render_state = self.state.build_render_state()
            self.pane_regions = self._compute_regions(render_state)
            self.draw_panes(replace(render_state, visible_panes=tuple(self.pane_regions)))
            self.app.post_message(messages.UpdateRequested())

    def capture_panes(self) -> CellBuffer:
        """Return the panes, as last drawn, in one buffer."""
        buffer = CellBuffer(*self._layout_size, self.state.theme)
        for name, region in self.pane_regions.items():
            buffer.paste_buffer(self.panes[name].buffer, region.x, region.y)
        return buffer

    def _check_lesson(self) -> RenderState:
        """Evaluate the checks of the open lesson, if any, and return the resulting render state."""
        render_state, controller = self.state.build_render_state(), self.state.lesson_controller
        if controller is None or controller.is_passed:
            return render_state
        controller.evaluate_checks(self.state, render_state)
        return self.state.build_render_state() if controller.is_passed else render_state

    def _compute_regions(self, render_state: RenderState) -> dict[str, Region]:
        width, height = self._layout_size
        return compute_layout(
            render_state,
            width,
            height,
            status_line_count=len(format_status_lines(render_state, width)),
            lesson_line_count=len(lesson_panel.wrap_lesson_lines(render_state, width)),
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "perform" or ACTIONS[str(parameters[0])].is_available(self.state)

    def action_perform(self, name: str, *arguments: object) -> None:
        """Run the registered action `name` with `arguments`."""
        dispatch_action(self, self.state, partial(ACTIONS[name].run_callback, self.state, *arguments))

    def action_move_cursor(self, dx: int, dy: int) -> None:
        """Pass an arrow key to the focused pane. With no focus, the table or a view that hides it does."""
        state = self.state
        state.clear_message()
        if (
            self.is_stale and state.view_state.view == "neuron"
        ):  # whether it takes arrow keys is set by drawing
            self.draw_panes(self.update_layout())
        visible_panes = state.visible_panes
        candidates = (name for name in ("table", "pictures", "neuron") if name in visible_panes)
        default_pane = next((name for name in candidates if self.panes[name].accepts_arrow_keys), "table")
        state.focus_pane(state.view_state.focused_pane or default_pane)
        pane = self.panes[state.view_state.focused_pane]
        if self.is_stale and pane.name != "table":  # the other panes move relative to what they drew
            self.draw_panes(self.update_layout())
        pane.move_cursor(state.build_render_state(), dx, dy)

    def action_cycle_focus(self, direction: int) -> None:
        """Focus the next (`direction` 1) or previous (-1) pane that takes the arrow keys."""
        state, focused_name = self.state, self.state.view_state.focused_pane
        reachable = (*state.visible_panes, "table", "weights", state.build_render_state().view_state.view)
        names = [name for name, pane in self.panes.items() if pane.accepts_arrow_keys and name in reachable]
        index = names.index(focused_name) + direction if focused_name in names else min(0, direction)
        state.clear_message()
        state.focus_pane(names[index % len(names)])

    def on_key(self, event: events.Key) -> None:
        explain_unbound_key(self.state, event.character or "")

    def on_paste(self, event: events.Paste) -> None:
        self.action_perform("open_pasted_path", event.text)

    def on_pane_clicked(self, message: messages.PaneClicked) -> None:
        self.state.clear_message()
        self.state.focus_pane(message.pane)

    def on_row_selected(self, message: messages.RowSelected) -> None:
        self.state.update_view(selected_row=message.row)

    def on_columns_scrolled(self, message: messages.ColumnsScrolled) -> None:
        self.state.update_view(first_column=message.first_column)

    def on_weight_selected(self, message: messages.WeightSelected) -> None:
        self.state.update_view(selected_weight=message.index, has_weight_selection=True)

    def on_cursor_moved(self, message: messages.CursorMoved) -> None:
        self.state.update_view(cursor=(message.x, message.y), what_if=None)

    def on_viewport_moved(self, message: messages.ViewportMoved) -> None:
        self.state.update_view(viewport=message.viewport)

    def on_binding_clicked(self, message: messages.BindingClicked) -> None:
        if action := find_action(self.state, message.key):
            self.action_perform(action.name)

    def on_action_requested(self, message: messages.ActionRequested) -> None:
        if ACTIONS[message.name].is_available(self.state):
            self.action_perform(message.name, *message.arguments)


def _build_footer_entries(state: AppState) -> tuple[FooterEntry, ...]:
    """Return the footer for the current mode. Adjacent actions with one label and rank share an entry."""
    mode = state.mode
    actions = [
        action
        for action in ACTIONS.values()
        if action.footer_label
        and mode in action.footer_modes.split()
        and action.is_available(state)
        and not action.is_blocked(state)
    ]
    groups = groupby(
        actions, lambda action: (action.footer_rank, _fill_class_names(action.footer_label, state.problem))
    )
    return tuple(
        FooterEntry(rank, label, tuple(action.key_names[0] for action in group))
        for (rank, label), group in groups
    )


def _fill_class_names(label: str, problem: TrainingProblem) -> str:
    """Return `label` with {0} and {1} replaced by the class names, or by generic text if multiclass."""
    if "{" not in label or len(problem.class_names) > 2:
        return label.format("", "a point").strip()
    return label.format(*(format_class_span(problem, index, MAX_FOOTER_CLASS_WIDTH)[0] for index in (0, 1)))
