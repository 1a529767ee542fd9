import pytest

from perceptron.formatting.class_labels import choose_class_markers


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("class_count", [3, 6, 7, 26])
def test_every_class_has_a_distinct_marker(class_count, ascii_only):
    markers = choose_class_markers(
        tuple(f"kind{label}" for label in range(class_count)), ascii_only=ascii_only
    )
    assert len(set(markers)) == class_count
    assert markers.isascii() or not ascii_only
