import pytest

from tests.helpers import read_table


def build_table(name, cells):
    """Return a CSV whose first column is `name` with `cells`, followed by a feature and a label."""
    return f"{name},a,y\n" + "".join(
        f'"{cell}",{index % 3},{index % 2}\n' for index, cell in enumerate(cells)
    )


def test_id_column_is_reported_and_can_be_selected():
    table = build_table("trial", ["T1", "T2", "T3", "T4"])
    assert any("'trial'" in note and "features=" in note for note in read_table(table).notes)
    assert len(read_table(table, features=("trial", "a"), ignore=("trial",)).feature_names) == 5


@pytest.mark.parametrize(
    "table",
    [
        "hours,y\n1,0\n2,0\n3,1\n4,1\n5,1\n",
        "acid,y\n7,0\n2,0\n3,1\n9,1\n",
        "colour,y\nred,0\ngreen,1\nblue,1\n",
        "group_id,y\n1,0\n1,0\n2,1\n2,1\n",
        "town,y\n" + "".join(f"t{index % 300},{index % 2}\n" for index in range(900)),
        build_table("n", range(1, 17)),
        build_table("dose", range(0, 60, 2)),
        build_table("x", range(-10, 11)),
        build_table("day", [*range(1, 251), *range(1, 251)]),
        build_table("date", [3, 9, 27]),
        "n,y\n" + "".join(f"{index},{int(index > 20)}\n" for index in range(40)),
    ],
    ids=range(11),
)
def test_informative_first_column_is_kept(table):
    assert read_table(table).schema.features[0].column == table.split(",")[0]


@pytest.mark.parametrize(
    "numbers", [range(1, 18), range(20), range(1001, 1030), [*range(30), *range(31, 60)]]
)
def test_first_column_that_counts_over_16_rows_is_excluded_unless_selected(numbers):
    table = build_table("n", numbers)
    dataset = read_table(table)
    assert dataset.feature_names == ("a",)
    assert any(note.startswith("Left out 'n'") for note in dataset.notes)
    assert read_table(table, classes=("0", "1")).feature_names == ("a",)
    assert read_table(table, features=("n", "a")).feature_names == ("n", "a")


@pytest.mark.parametrize("row_count", [2, 30])
@pytest.mark.parametrize(
    "template",
    ["2024-03-{:02}", "{}/3/2024", "{:02}.03.24", "2024-03-01T09:{:02}:00Z", "09:{:02}:00", "Mar {}, 2024"],
)
def test_distinct_dates_are_excluded(template, row_count):
    dataset = read_table(build_table("when", [template.format(day) for day in range(1, row_count + 1)]))
    assert dataset.feature_names == ("a",)
    assert any(note.startswith("Left out 'when'") for note in dataset.notes)


def test_integer_timestamps_are_excluded_by_their_name():
    assert read_table(build_table("timestamp", [1709280000, 1709283611, 1709290000])).feature_names == ("a",)
