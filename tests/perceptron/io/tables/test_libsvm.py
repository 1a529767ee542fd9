import pytest

from perceptron.errors import InputError
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import (
    INTEGER_ROWS,
)


def test_libsvm_query_ids_are_skipped():
    assert (
        get_rows(read_table("1 qid:1 1:1 2:2\n-1 qid:1 1:3 2:4\n-1 qid:2 1:5 2:1\n1 qid:2 2:3\n"))
        == INTEGER_ROWS
    )


@pytest.mark.parametrize("first_label", ["1", "0,2"])
def test_multilabel_libsvm_is_rejected(first_label):
    with pytest.raises(InputError, match="multilabel"):
        read_table(f"{first_label} 1:1 2:2\n1,3 1:3\n{first_label} 2:4\n")
