import pytest

from perceptron.errors import InputError
from perceptron.io.tables.column_selection import ColumnSelectionError
from perceptron.io.tables.reader import read_test_dataset
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import make_source

THREE_CLASSES = "x,y\n1,10\n2,9\n3,-1\n4,9\n"


def build_table(*labels):
    return "x,y\n" + "".join(f"{index * 3},{label}\n" for index, label in enumerate(labels))


def test_multiclass_labels():
    dataset = read_table(THREE_CLASSES, multiclass=True)
    assert dataset.schema.classes.multiclass_names == ("-1", "9", "10")
    assert list(dataset.labels) == [2, 1, 0, 1]
    assert list(read_test_dataset(make_source("x,y\n1,10.0\n2,-1\n"), dataset.schema).labels) == [2, 0]
    with pytest.raises(InputError, match="line 2: the label '7' is none of"):
        read_test_dataset(make_source("x,y\n1,7\n"), dataset.schema)
    with pytest.raises(ColumnSelectionError, match=r"positive=.*classes=.*learner='multiclass'"):
        read_table(THREE_CLASSES)
    with pytest.raises(ColumnSelectionError, match="at most 26"):
        read_table("".join(f"{number},{number}\n" for number in range(27)), multiclass=True)


def test_class_subset_counts_no_dropped_rows_and_filters_test_rows():
    dataset = read_table(THREE_CLASSES, classes=("10", "9"))
    assert (get_rows(dataset), dataset.dropped_row_count) == ([(1, 1), (2, 0), (4, 0)], 0)
    assert get_rows(read_test_dataset(make_source(THREE_CLASSES), dataset.schema)) == get_rows(dataset)


@pytest.mark.parametrize("names", [("-1", "1"), ("-1", "+1"), ("-1.0", "1.0"), ("0", "1")])
def test_labels_keep_their_spelling(names):
    classes = read_table(f"1,{names[0]}\n2,{names[1]}\n").schema.classes
    assert (classes.names, classes.is_bipolar) == (names, names[0] != "0")


@pytest.mark.parametrize("names", [("T", "Y"), ("F", "N"), ("true", "yes"), ("1", "Y"), ("0", "yes")])
def test_two_values_are_two_classes_even_if_both_mean_true_or_false(names):
    dataset = read_table(build_table(*names, *names))
    assert (dataset.schema.classes.names, list(dataset.labels)) == (names, [0, 1, 0, 1])


def test_synonyms_are_not_merged_into_one_class():
    table = build_table("yes", "true", "no", "yes")
    with pytest.raises(ColumnSelectionError, match="3 values"):
        read_table(table)
    assert list(read_table(table, positive="yes").labels) == [1, 0, 0, 1]
    assert list(read_table(table, classes=("yes", "no")).labels) == [1, 0, 1]


def test_test_labels_may_use_another_boolean_pair_but_not_a_mixture():
    schema = read_table(build_table("yes", "no")).schema
    assert list(read_test_dataset(make_source(build_table("FALSE", "TRUE")), schema).labels) == [0, 1]
    with pytest.raises(InputError, match="line 2: the label 'Y' is neither yes nor no"):
        read_test_dataset(make_source(build_table("Y", "T")), schema)
