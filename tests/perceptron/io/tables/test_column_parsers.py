import pytest

from perceptron.errors import InputError
from perceptron.io.tables.column_selection import ColumnSelectionError
from perceptron.io.tables.reader import read_inference_rows, read_test_dataset
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import make_source

ARFF_HEADER = "@relation r\n@attribute x real\n@attribute region {NA,EU}\n@attribute y {0,1}\n@data\n"


@pytest.mark.parametrize("template", ["~{}", "{}+", "{}±0.1", "({})", "{}/10", "5'{}"])
def test_annotated_numbers_are_categories_only_on_request(template):
    table = "a,y\n" + "".join(f"{template.format(number)},{number % 2}\n" for number in (5, 8, 5, 8))
    with pytest.raises(ColumnSelectionError, match=r"line 2.*words="):
        read_table(table)
    assert len(read_table(table, words=("a",)).feature_names) == 2


@pytest.mark.parametrize("template", ["{} cm", "{}%", "${}", " {} min "])
def test_unit_on_every_number_changes_no_value(template):
    def read_rows(cell_template):
        lines = (f"{cell_template.format(number / 8)},{number % 2}\n" for number in range(-3, 20))
        return get_rows(read_table("a,y\n" + "".join(lines)))

    assert read_rows(template) == read_rows("{}")


def test_inference_rows_must_have_the_training_unit_or_none():
    schema = read_table("mass,y\n5 kg,1\n6 kg,0\n").schema
    assert read_inference_rows(make_source("mass\n7\n8kg\n"), schema).matrix.array.tolist() == [[7], [8]]
    with pytest.raises(InputError, match="line 2, column 'mass': '7 lb' is not in 'kg'"):
        read_inference_rows(make_source("mass\n7 lb\n"), schema)


def test_bare_fraction_is_not_read_as_a_percentage():
    schema = read_table("score,y\n90%,1\n20%,0\n").schema
    rows = read_inference_rows(make_source("score\n0.9\n90%\n90\n0\n1\n"), schema)
    assert rows.usable_mask == [False, True, True, True, False]
    assert rows.matrix.array.tolist() == [[90], [90], [0]]
    assert "'score' has numbers with no % sign; 90 is read as 90%." in rows.dataset.notes
    with pytest.raises(InputError, match=r"line 2, column 'score': '0\.9' could be a fraction"):
        read_test_dataset(make_source("score,y\n0.9,1\n"), schema)


def test_inference_rows_may_not_mix_boolean_pairs():
    rows = read_inference_rows(
        make_source("a,b\nY,1\nT,1\nN,1\n"), read_table("a,b,y\nY,1,1\nN,1,0\n").schema
    )
    assert rows.usable_mask == [True, False, True]


def test_category_named_like_a_missing_marker_is_kept_beside_missing_values():
    dataset = read_table(ARFF_HEADER + "1.5,NA,1\n2.5,EU,0\n?,EU,0\n3.5,?,1\n4.5,NA,1\n")
    assert get_rows(dataset) == [(1.5, 0, 1, 1), (2.5, 1, 0, 0), (4.5, 0, 1, 1)]
    rows = read_inference_rows(make_source("x,region\n1.5,NA\n,EU\n2.5,\n"), dataset.schema)
    assert (rows.usable_mask, rows.matrix.get_row(0)) == ([True, False, False], (1.5, 0, 1))


def test_undeclared_nominal_value_is_an_error():
    with pytest.raises(InputError, match="line 7, column 'region': 'eu' is not among the declared values"):
        read_table(ARFF_HEADER + "1,NA,1\n2,eu,0\n")
