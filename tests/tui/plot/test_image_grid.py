import pytest

from tui.plot.image_grid import choose_image_layout


@pytest.mark.parametrize(("size", "expected_downsampling"), [((176, 32), 1), ((116, 22), 2)])
def test_large_images_are_downsampled_only_in_a_smaller_pane(size, expected_downsampling):
    layout = choose_image_layout((28, 28), 10, *size, uses_half_blocks=True)
    assert layout.weight_scale.downsampling == expected_downsampling
