import pytest

from perceptron.io.export.python import generate_python_source
from perceptron.io.tables.reader import read_inference_rows
from tests.helpers import get_rows, load_exported_function, read_table, train_to_end
from tests.perceptron.io.tables.sample_tables import make_source

GENOTYPES = "gene,y\n" + "AA,0\nAa,0\naa,1\n" * 2


@pytest.mark.parametrize(("true", "false"), [("Y", "N"), ("T", "f"), ("ja", "nee"), ("Sí", "No")])
def test_one_boolean_pair_becomes_1_and_0(true, false):
    assert get_rows(read_table(f"a,y\n{true},0\n{false},1\n")) == [(1, 0), (0, 1)]


@pytest.mark.parametrize("values", [("T", "Y"), ("F", "N"), ("F", "N", "Y"), ("no", "true", "yes")])
def test_values_from_several_boolean_pairs_are_one_hot_encoded(values):
    dataset = read_table(
        "a,y\n" + "".join(f"{value},{index % 2}\n" for index, value in enumerate(values * 2))
    )
    assert dataset.feature_names == tuple(f"a={value}" for value in values)


def test_ranges_are_categories():
    assert len(read_table("age,y\n<=30,0\n31-40,1\n>40,1\n<=30,0\n").feature_names) == 3


def test_numbers_can_be_declared_as_categories():
    assert read_table("pots,y\n10,1\n2,0\n2,1\n", words=("pots",)).feature_names == ("pots=2", "pots=10")
    assert read_table("v,y\n1.1,1\n1.10,0\n", words=("v",)).feature_names == ("v=1.1", "v=1.10")
    arff = "@relation r\n@attribute 'a b' {2,3}\n@attribute y {'no way',yes}\n@data\n2,'no way'\n3,yes\n"
    assert read_table(arff).feature_names == ("a b=2", "a b=3")


def test_merged_spellings_are_reported():
    assert (
        "In 'gene', AA, Aa and aa count as one value; words=1 keeps them apart."
        in read_table(GENOTYPES).notes
    )


def test_categories_that_differ_in_case_stay_distinct_in_prediction_and_export():
    dataset = read_table(GENOTYPES, words=("gene",))
    assert dataset.feature_names == ("gene=AA", "gene=Aa", "gene=aa")
    rows = read_inference_rows(make_source("gene\naa\nAa\naA\n"), dataset.schema)
    assert rows.matrix.array.tolist() == [[0, 0, 1], [0, 1, 0], [0, 0, 0]]
    snapshot = train_to_end(dataset)
    predict = load_exported_function(generate_python_source(snapshot.problem, snapshot.result_model))
    assert [predict(gene) for gene in ("AA", "Aa", "aa")] == [0, 0, 1]
