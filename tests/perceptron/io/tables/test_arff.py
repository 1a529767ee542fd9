import pytest

from perceptron.data.dataset import TableOptions
from perceptron.errors import InputError
from perceptron.io.tables.source import TableSource
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import INTEGER_ROWS

ARFF_HEADER = "@relation r\n@attribute a numeric\n@attribute b real\n@attribute y {no,yes}\n@data\n"


@pytest.mark.parametrize(
    "rows",
    [
        "1 2 yes\n3 4 no\n5 1 no\n0 3 yes\n",
        "1\t2\t'yes'\n3, 4 \"no\" % a comment\n5 ,1, no\n0  3  yes\n",
        "1,2,yes,{1}\n3,4,no {1.0}\n{0 5, 1 1}, {1}\n{1 3, 2 yes}\n",
    ],
    ids=["blanks", "mixed", "unit weights"],
)
def test_arff_row_syntax(rows):
    assert get_rows(read_table(ARFF_HEADER + rows)) == INTEGER_ROWS


@pytest.mark.parametrize("rows", ["'{a}',no\n'b}, c',yes\n", "{1 no}\n{0 'b}, c', 1 yes}\n"])
def test_arff_braces_inside_quotes_are_text(rows):
    header = "@relation r\n@attribute k {'{a}','b}, c'} % {note}\n@attribute y {no,yes}\n@data\n"
    dataset = read_table(header + rows)
    assert dict(zip(dataset.feature_names, get_rows(dataset)[1], strict=False)) == {"k={a}": 0, "k=b}, c": 1}


def test_arff_rows_are_never_comments_titles_or_totals():
    header = "@relation r\n@attribute k {'# 1',k,total}\n@attribute y {y,n}\n@data\n"
    assert len(read_table(header + "'# 1',y\nk,y\nk,n\ntotal,n\n")) == 4


def test_arff_declares_column_types():
    header = "@attribute a integer\n@attribute s STRING\n@attribute d date 'yyyy'\n@attribute y {NA, b c}\n"
    text = TableSource("t", f"{header}@data\n?,'?',2020,NA\n".encode()).read_table(TableOptions())
    assert [declared.kind for declared in text.column_types] == ["numeric", "string", "date", "nominal"]
    assert text.column_types[3].categories == ("NA", "b c")
    assert text.data.split() == [b",?,2020,NA"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF_HEADER + "1,2,yes\n3,4,no,{5}\n", "line 7 has the instance weight '5'"),
        (ARFF_HEADER + "{0 1}, {0.5}\n", "line 6 has the instance weight '0.5'"),
        (ARFF_HEADER + "{7 1}\n", "line 6: there is no attribute number '7'"),
        (ARFF_HEADER + "{0 1\n", "line 6: a sparse row must end"),
        (ARFF_HEADER + "1,2\n", "declares 3 columns, but its rows have 2"),
        (ARFF_HEADER.replace("real", "relational"), "line 3: the attribute 'b' has the type 'relational'"),
        (ARFF_HEADER.replace("@data", ""), "@data"),
    ],
    ids=range(7),
)
def test_arff_errors(content, message):
    with pytest.raises(InputError, match=message):
        read_table(content)


def test_nominal_values_are_compared_exactly():
    header = "@relation r\n@attribute k {2,5more,NA,Aa,aa,'?'}\n@attribute y {no,yes}\n@data\n"
    values = ["2", "5more", "NA", "Aa", "aa", "'?'", "?"]
    dataset = read_table(header + "".join(f"{value},{('no', 'yes')[len(value) % 2]}\n" for value in values))
    assert set(dataset.feature_names) == {"k=2", "k=5more", "k=NA", "k=Aa", "k=aa", "k=?"}
    assert (len({row[:-1] for row in get_rows(dataset)}), dataset.dropped_row_count) == (6, 1)


def test_string_attribute_of_digits_is_categorical():
    header = "@relation r\n@attribute code string\n@attribute y {no,yes}\n@data\n"
    assert set(read_table(header + "01,no\n1,yes\n01,no\n1,yes\n").feature_names) == {"code=01", "code=1"}


@pytest.mark.parametrize(
    ("row", "message"), [("5,6,maybe", "'maybe'.*declared"), ("five,6,no", "line 8.*'five'")]
)
def test_value_outside_its_declared_type_is_rejected(row, message):
    with pytest.raises(InputError, match=message):
        read_table(f"{ARFF_HEADER}1,2,yes\n3,4,no\n{row}\n")
