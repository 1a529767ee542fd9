from perceptron.io.tables.reader import read_inference_rows
from tests.helpers import read_table
from tests.perceptron.io.tables.sample_tables import CLEAN_CSV, make_source


def read_rows(content, training_table):
    return read_inference_rows(make_source(content), read_table(training_table).schema)


def test_every_source_row_is_returned_in_order():
    rows = read_rows("size,weight\n1,1\n2,\n\n,\n3\n# end\n5,5\n", CLEAN_CSV)
    expected = [("1,1", 0), ("2,", None), (",", None), ("3,", None), ("5,5", 1)]
    assert [(",".join(cells), row_index) for cells, row_index in rows.iter_source_rows()] == expected
    assert read_rows("size,weight\n,\n1,\n", CLEAN_CSV).usable_mask == [False, False]
    assert read_rows("x\n1,5\n\n2\n\n", "x,y\n1,0\n").usable_mask == [True, False, True]


def test_columns_with_similar_names_match_exactly():
    assert read_rows("w.,w\n1,2\n", "w,w.,y\n5,6,0\n7,8,1\n").matrix.get_row(0) == (2, 1)
