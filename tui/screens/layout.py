"""Which panes are shown at a terminal size, and where. The regions always cover the whole screen."""

from textual.geometry import Region

from perceptron.training.problem import TrainingProblem
from tui.plot import image_grid
from tui.state.render_state import RenderState

MIN_TWO_COLUMN_WIDTH = 60
MIN_MULTI_VIEW_WIDTH = 120  # from this width, other views are shown beside the boundary
MIN_TABBED_HEIGHT = 10
MIN_LOWER_VIEW_HEIGHT = 10  # for another view under the weights
MIN_SIDE_VIEW_WIDTH = 36
MIN_SIDE_VIEW_HEIGHT = 13  # for each of two views in the right column


def compute_layout(
    render_state: RenderState, width: int, height: int, *, status_line_count: int, lesson_line_count: int
) -> dict[str, Region]:
    """Return the region of each visible pane, by name, on a screen of `width` by `height` cells.

    As the height shrinks, the panes are dropped in this order: epochs, footer, step, weights.
    """
    if width < 12 or height < 4:
        return {"status": Region(0, 0, width, height)}
    lesson_height = min(max(3, lesson_line_count) + 2, max(3, height - 4)) if render_state.lesson else 0
    status_height = status_line_count if height >= 12 + lesson_height else 1
    available_height = height - status_height - lesson_height
    footer_height = 1 if available_height >= (24 if lesson_height else 6) else 0
    available_height -= footer_height
    step_height = _choose_step_height(render_state, width, available_height)
    main_height = available_height - step_height

    regions = {"status": Region(0, 0, width, status_height)}
    if main_height > 0:
        regions |= _split_main_area(render_state, Region(0, status_height, width, main_height))
    heights = {"step": step_height, "lesson": lesson_height, "footer": footer_height}
    return regions | _stack_panes(heights, 0, status_height + main_height, width)


def _stack_panes(heights: dict[str, int], x: int, y: int, width: int) -> dict[str, Region]:
    """Return regions of the nonzero `heights`, one below the other from (`x`, `y`)."""
    regions = {}
    for name, height in heights.items():
        if height:
            regions[name] = Region(x, y, width, height)
            y += height
    return regions


def _choose_step_height(render_state: RenderState, width: int, available_height: int) -> int:
    """Return how many of `available_height` lines the step pane gets, which may be 0."""
    snapshot, view_state = render_state.snapshot, render_state.view_state
    has_step_content = snapshot.step or snapshot.has_manual_weights or view_state.is_interacting
    if render_state.lesson and not has_step_content:
        return 0
    if available_height >= (23 if len(render_state.pinned_snapshots) >= 2 else 22):
        height = 6
    elif available_height >= (16 if render_state.lesson else 12):
        height = 5
    else:
        return 0
    if view_state.view == "pictures":
        full_resolution = _compute_image_resolution(render_state, width, available_height)
        if _compute_image_resolution(render_state, width, available_height - height) < full_resolution:
            return 0
    return height


def _split_main_area(render_state: RenderState, area: Region) -> dict[str, Region]:
    """Divide `area` between the table's column and the views."""
    view = render_state.view_state.view
    if render_state.view_state.is_enlarged:
        pane = render_state.view_state.focused_pane or view
        return _add_tab_bar(area, pane) if pane in render_state.tabs else {pane: area}
    if area.width < MIN_TWO_COLUMN_WIDTH:
        return _split_narrow_area(render_state, area)

    left, right = area.split_vertical(_choose_table_width(render_state.snapshot.problem, area.width))
    if view == "pictures" and render_state.view_state.focused_pane not in ("table", "weights"):
        full_resolution = _compute_image_resolution(render_state, area.width, area.height)
        is_reduced = _compute_image_resolution(render_state, right.width, area.height) < full_resolution
        if area.width < MIN_MULTI_VIEW_WIDTH or is_reduced:
            return _add_tab_bar(area, view)
    is_diagram = view == "neuron" and render_state.snapshot.model.hidden_count > 0
    needs_left_column = render_state.view_state.focused_pane in ("table", "weights")
    if is_diagram and area.width < MIN_MULTI_VIEW_WIDTH and not needs_left_column:
        return _add_tab_bar(area, view)  # it shows the row and the weights itself
    if area.width < MIN_MULTI_VIEW_WIDTH or right.height < 2:
        return _split_table_column(render_state, left, [view]) | _add_tab_bar(right, view)
    return _split_wide_area(render_state, left, right)


def _split_narrow_area(render_state: RenderState, area: Region) -> dict[str, Region]:
    """Return one column: the selected view, or by default the table, above the boundary if both fit."""
    view = render_state.view_state.view
    if view != "boundary" or render_state.view_state.focused_pane == "boundary":
        return _add_tab_bar(area, view)
    if area.height < 22:
        return _split_table_column(render_state, area, [view])
    upper, lower = area.split_horizontal(13)
    return _split_table_column(render_state, upper, [view]) | _add_tab_bar(lower, view)


def _split_wide_area(render_state: RenderState, left: Region, right: Region) -> dict[str, Region]:
    """Put the table in `left`, and in `right` the selected view beside some smaller views.

    Every view has one home, which doesn't depend on the selection: the first tab's is the large region, and
    the next few have the small ones. A selected view that has a small region trades it with the first.
    """
    view = render_state.view_state.view
    first_view, *other_views = (name for name in render_state.tabs if name != "pictures")
    tab_bar, views_area = right.split_horizontal(1)
    large_region, side = views_area.split_vertical(-max(MIN_SIDE_VIEW_WIDTH, views_area.width * 2 // 5))
    has_two_side_views = side.height >= 2 * MIN_SIDE_VIEW_HEIGHT and len(other_views) > 1
    side_regions = side.split_horizontal(side.height // 2) if has_two_side_views else (side,)
    side_views, other_views = other_views[: len(side_regions)], other_views[len(side_regions) :]
    regions = _split_table_column(
        render_state, left, [first_view, *side_views], extra_view=other_views[0] if other_views else ""
    )
    regions["tabs"] = tab_bar
    if view == "pictures":  # the images need the side regions too
        return regions | {view: views_area}
    regions |= dict(zip(side_views, side_regions, strict=True))
    if view in regions:
        regions[first_view] = regions[view]
    return regions | {view: large_region}


def _choose_table_width(problem: TrainingProblem, total_width: int) -> int:
    """Return the width of the table's column. A small table of integers and short labels gets less."""
    inputs = problem.inputs
    is_compact = (
        inputs.column_count <= 2
        and inputs.scale == 1
        and len(inputs) < 10
        and max(inputs.column_max_abs) < 1000
        and max(map(len, problem.class_names)) <= 4
    )
    min_width, percent = (40, 30) if is_compact else (42, 35)
    return max(min(min_width, total_width * 53 // 100), min(64, total_width * percent // 100))


def _compute_image_resolution(render_state: RenderState, width: int, height: int) -> float:
    """Return the resolution of the images view in `width` by `height` cells, which include any tab bar."""
    if height >= MIN_TABBED_HEIGHT:
        height -= 1
    problem = render_state.snapshot.problem
    return image_grid.compute_image_resolution(
        problem, width, height, uses_half_blocks=render_state.theme.supports_hues
    )


def _add_tab_bar(area: Region, view: str) -> dict[str, Region]:
    """Return `area` as the region of `view`, under the tab bar if there is room for one."""
    if area.height < MIN_TABBED_HEIGHT:
        return {view: area}
    return dict(zip(("tabs", view), area.split_horizontal(1), strict=True))


def _split_table_column(
    render_state: RenderState, area: Region, visible_views: list[str], extra_view: str = ""
) -> dict[str, Region]:
    """Divide `area` between the table, the weights, and the epochs or the comparison of pinned runs.

    `visible_views` are shown elsewhere. The lines that the table doesn't fill go to `extra_view` if they
    suffice for it, and otherwise to another pane.
    """
    if area.height < 9:
        return {"weights" if render_state.view_state.focused_pane == "weights" else "table": area}
    # The border, the headings, and the line "before this step", which is reserved so that no pane moves.
    full_table_height = (len(render_state.snapshot.problem.dataset) or 4) + 4
    if render_state.pinned_snapshots:
        bottom_pane, min_bottom_height = "compare", len(render_state.pinned_snapshots) + 3
    else:
        # The curve shows the same series as the epochs pane.
        bottom_pane, min_bottom_height = "" if "curve" in visible_views else "epochs", 3
    heights = _choose_lower_heights(
        render_state, area.height, full_table_height, bottom_pane, min_bottom_height
    )

    unused_height = max(0, area.height - full_table_height - sum(heights.values()))
    if extra_view and unused_height >= MIN_LOWER_VIEW_HEIGHT:
        heights[extra_view] = unused_height
    elif bottom_pane and bottom_pane in heights and heights[bottom_pane] + unused_height >= min_bottom_height:
        heights[bottom_pane] += unused_height
    else:
        heights[next(iter(heights))] += unused_height
    return _stack_panes({"table": area.height - sum(heights.values())} | heights, area.x, area.y, area.width)


def _choose_lower_heights(
    render_state: RenderState, height: int, full_table_height: int, bottom_pane: str, min_bottom_height: int
) -> dict[str, int]:
    """Return the heights of the weights and `bottom_pane`, below the table in a column of `height` lines."""
    has_pins = bool(render_state.pinned_snapshots)
    if has_pins and 7 <= height - min_bottom_height < 12:  # only one of the two fits
        if render_state.view_state.focused_pane == "weights":
            return {"weights": height - 7}
        return {bottom_pane: min_bottom_height}

    full_weights_height = len(render_state.snapshot.problem.parameter_names) + 2
    is_crowded = height < 20 and full_weights_height > 6
    if has_pins and height - min_bottom_height >= 12:
        bottom_height = min_bottom_height
    elif not bottom_pane or is_crowded or height - min_bottom_height < 13:
        bottom_height = 0
    else:
        bottom_height = min_bottom_height if height < 28 else 7
    shared_height = height - bottom_height
    twelfths = 6 if height < 20 and full_table_height > 8 else 5  # the weights' minimum fraction
    max_weights_height = max(
        shared_height - full_table_height, shared_height * twelfths // 12, 6 if height >= 12 else 0
    )
    return {"weights": min(full_weights_height, max_weights_height), bottom_pane: bottom_height}
