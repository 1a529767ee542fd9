import pytest

from perceptron.io.tables.column_selection import ColumnSelectionError
from tests.helpers import read_table


def build_pixel_table(row_count):
    """Return a headerless CSV with the digit first, two varying pixels, and a last pixel of 0."""
    return "".join(f"{index % 4},{index % 2 * 255},{index * 37 % 251},0\n" for index in range(row_count))


@pytest.mark.parametrize("options", [{}, {"positive": "0"}, {"multiclass": True}])
def test_constant_default_label_is_rejected_with_the_likely_columns(options):
    with pytest.raises(ColumnSelectionError, match=r"'0' in all 17 rows.*label=, such as x1, x2") as error:
        read_table(build_pixel_table(17), **options)
    assert error.value.label_index == 0


def test_constant_label_is_accepted_if_it_is_named():
    assert read_table(build_pixel_table(17), label="4").labels == bytes(17)


@pytest.mark.parametrize("row_count", [1, 16])
def test_constant_label_in_a_small_table_gets_a_notice(row_count):
    dataset = read_table(build_pixel_table(row_count))
    assert len(dataset) == row_count
    assert any("is 0 in every row" in note for note in dataset.notes)


@pytest.mark.parametrize("name", ["label", "Class", "target"])
@pytest.mark.parametrize("options", [{}, {"positive": "1"}, {"features": ("a",)}, {"multiclass": True}])
def test_column_named_like_a_label_is_a_candidate_with_any_number_of_values(name, options):
    table = f"{name},a,b\n" + "".join(f"{index % 10},{index % 7},{index % 2}\n" for index in range(30))
    with pytest.raises(ColumnSelectionError, match=f"could be '{name}' or the last column") as error:
        read_table(table, **options)
    assert error.value.label_index == 0


@pytest.mark.parametrize("options", [{"label": "survived"}, {"positive": "yes"}, {"features": ("class",)}])
def test_options_can_show_that_a_column_named_class_is_a_feature(options):
    dataset = read_table("class,survived\n1,yes\n3,no\n2,no\n", **options)
    assert (dataset.feature_names, dataset.schema.label) == (("class",), "survived")
