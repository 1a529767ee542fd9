import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron.errors import InputError
from tests.helpers import read_table
from tests.perceptron.io.tables.sample_tables import (
    CLEAN_BODY,
    CLEAN_CSV,
)

INVALID_FILES = {
    "": ["empty"],
    "a,b,y\n": ["no rows"],
    CLEAN_CSV.replace("0.125", "O.125"): ["line 4", "'size'", "'O.125'"],
    CLEAN_BODY.replace("1.5", "l.5"): ["line 1", "'l.5'"],
    "O.5,cat\n1.5,dog\n2.5,cat\n3,dog\n": ["line 1", "'O.5'"],
    CLEAN_CSV.replace("20", "inf"): ["line 2", "'inf'"],
    CLEAN_CSV.replace("20", "1e101"): ["line 2", "±100"],
    CLEAN_CSV.replace("20", "1e-999"): ["line 2", "±100"],
    CLEAN_CSV.replace("4,0,0", "4,0,5,0"): ["line 5", "4 cells"],
    CLEAN_CSV.replace("7,0", '7,"0'): ["line 3", "quote"],
    "a,y\n5 cm,1\n6 mm,0\n7 cm,0\n": ["line 3", "'6 mm'", "'cm'", "words="],
    'a,y\n"1,234",1\n5,0\n': ["'1,234'", "decimal"],
    CLEAN_CSV.replace("4,0,0", "4,0,2"): ["3 values", "line 5", "positive="],
    "label,a,b\n1,0,1\n0,1,0\n": ["'label'", "label="],
    "a,b,y\n1,,1\n2,,0\n": ["b has no values"],
    "hours,passed\nfive,yes\n1,no\n7,yes\n2,no\n": ["line 2", "'five'"],
    "1,2,yse\n3,4,no\n5,6,yes\n7,8,no\n9,9,yes\n": ["yse (only on line 1)"],
    "a,y\nyes,1\nno,0\nyse,1\nno,0\n": ["line 4", "'yse'"],
    "Preis;y\n1.200;ja\n15.000;nein\n950;ja\n": ["'1.200'", "thousands"],
    "[0,0,0],\n[0,1,0],\n[1,1,1],\n": ["'[0'"],
    "a,y\n1/2,1\n1/4,0\n": ["'1/2'", "plain decimal"],
    "a,y,notes\n1,0,\n2,1,odd\n3,0,\n4,1,late\n": ["mostly empty", "label="],
    "1\n2\n": ["two columns"],
    b"\x89PNG\r\n\x1a\n" + bytes(range(256)): ["neither text"],
    b"PK\x03\x04 cut short": ["workbook"],
}


@pytest.mark.parametrize(("content", "fragments"), INVALID_FILES.items(), ids=range(len(INVALID_FILES)))
def test_error_message_names_the_cause(content, fragments):
    with pytest.raises(InputError) as error:
        read_table(content)
    assert all(fragment in str(error.value) for fragment in fragments), error.value


@given(st.text('01.,;\t "\n-ae#y', max_size=60))
def test_arbitrary_text_gives_a_dataset_or_an_input_error(text):
    try:
        dataset = read_table(text)
    except InputError as error:
        assert str(error).startswith("table.csv: ")
    else:
        assert len(dataset) == len(dataset.matrix) > 0
