"""The layout of the diagram, at any size."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tui.diagram.layout import LayerSpec, arrange_columns


@given(
    unit_counts=st.lists(st.sampled_from([1, 2, 3, 5, 10, 16, 64]), min_size=2, max_size=6),
    has_maps=st.booleans(),
    width=st.integers(34, 160),
    height=st.integers(3, 45),
)
def test_units_stay_inside_the_pane_and_apart(unit_counts, has_maps, width, height):
    input_count, *hidden_counts, output_count = unit_counts
    layers = (
        LayerSpec(input_count, 2, is_input=True),
        *(LayerSpec(count, 3, has_maps) for count in hidden_counts),
        LayerSpec(output_count, 3, has_maps, is_output=True),
    )
    columns = arrange_columns(layers, width, height)
    assert all(left.x + left.width < right.x for left, right in pairwise(columns))
    assert columns[-1].x + columns[-1].width <= width
    for layer, column in zip(layers, columns, strict=True):
        bottom = (
            2 * height if len(column.tops) == layer.unit_count else 2 * height - 2
        )  # a line counts the rest
        assert column.tops[0] >= 0 and column.tops[-1] + column.body_height <= bottom
        assert all(upper + column.body_height <= lower for upper, lower in pairwise(column.tops))
