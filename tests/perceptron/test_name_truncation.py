"""Truncating feature names to a column's width."""

from random import Random

import pytest
from rich.cells import cell_len

from perceptron.text_width import truncate_name


@pytest.mark.parametrize("seed", range(20))
def test_truncated_names_are_distinct_and_fit(seed):
    rng = Random(seed)
    pieces = ["mean ", "radius", " length", " width", "_", "1", "10", "密度"]
    names = tuple({"".join(rng.choices(pieces, k=rng.randint(1, 5))): 0 for _ in range(30)})
    for width in range(4, 15):
        truncated_names = [truncate_name(name, width, names) for name in names]
        assert (len(set(truncated_names)), max(map(cell_len, truncated_names)) <= width) == (len(names), True)
    assert truncate_name("sepal length (cm)", 10) == "sepal len…"
