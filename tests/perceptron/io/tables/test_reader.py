import gzip
from fractions import Fraction

import pytest

from perceptron.data.dataset import Feature
from perceptron.errors import InputError
from perceptron.io.tables import limits, row_parser
from perceptron.io.tables.reader import read_test_dataset
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import (
    CLEAN_BODY,
    CLEAN_CSV,
    CLEAN_ROWS,
    build_workbook,
    capture_bytes,
    make_source,
    map_lines,
)

ARFF_HEADER = (
    "% Fruit, weighed\n@RELATION f\n@attribute 'a' real\n@attribute b real\n@attribute y {0,1}\n@data\n"
)
LONG_NOTE = "so, so\n" * 25_000
EQUIVALENT_TABLES = {
    "gzip": gzip.compress(CLEAN_CSV.encode()),
    "ARFF": ARFF_HEADER + CLEAN_BODY.replace("\n", " % seen, twice\n% next\n", 1),
    "sparse ARFF": ARFF_HEADER + "{0 1.5, 1 20, 2 1}\n{0 -2.25,1 7}\n{0 0.125, 1 1300.5, 2 '1'}\n{0 4}\n",
    "libsvm": "+1 1:1.5 2:20\n-1 1:-2.25 2:7 # late\n+1 1:0.125 2:1300.5\n-1 1:4\n",
    "Markdown": "Fruit, by size\n\n"
    + map_lines(lambda index, line: f"| {line.replace(',', ' | ')} |" + ("" if index else "\n|:-:|--:|---|"))
    + "\nThat is all.\n",
    "single quotes": map_lines(lambda _, line: ", ".join(f"'{cell}'" for cell in line.split(","))),
    "quoted rows": map_lines(lambda _, line: f'"{line}"'),
    "units": 'size,weight,ripe\n1.5 inches,$20,1\n-2.25 Inches,$7,0\n0.125inch,"$1,300.5",1\n4 inches,0,0\n',
    "percent and euros": "a;b;y\n1,5 %;20 €;1\n-2,25 %;7 €;0\n0,125 %;1.300,5 €;1\n4 %;0 €;0\n",
    "rupees and no header": "₹1.5,20,1\n-₹2.25,7,0\n₹0.125,1300.5,1\n₹4,0,0\n",
    "long quoted cell": map_lines(
        lambda index, line: f'"{LONG_NOTE if index == 2 else ""}note {index}",{line}'
    ),
    "text ID first": map_lines(lambda index, line: f"{f'T{index}' if index else 'trial'},{line}"),
    "text ID last": map_lines(lambda index, line: f"{line},{f'T{index}' if index else 'trial'}"),
    **{
        name: map_lines(lambda index, line, name=name: f"{index * 37 % 11 if index else name},{line}")
        for name in ("id", "User ID", "PassengerId", "customerid", "Roll No.")
    },
    "dotted ID": map_lines(lambda index, line: f"{f'12.345.67{index}' if index else 'id'},{line}"),
}
SHEET = [["id", "a", "y"], ["12.345.678", 1.234, 1], ["12.345.679", 2.345, 0], ["12.345.680", 3, 0]]
SHEET_ROWS = [(Fraction("1.234"), 1), (Fraction("2.345"), 0), (3, 0)]


@pytest.mark.parametrize("name", EQUIVALENT_TABLES)
def test_equivalent_table_gives_the_same_training_and_test_rows(name):
    dataset = read_table(EQUIVALENT_TABLES[name])
    test_dataset = read_test_dataset(make_source(EQUIVALENT_TABLES[name]), dataset.schema)
    assert get_rows(dataset) == get_rows(test_dataset) == CLEAN_ROWS


def test_libsvm_test_file_may_omit_the_last_feature():
    schema = read_table(EQUIVALENT_TABLES["libsvm"]).schema
    assert get_rows(read_test_dataset(make_source("+1 1:2\n-1 1:3\n"), schema)) == [(2, 0, 1), (3, 0, 0)]


@pytest.mark.parametrize(
    ("encoding", "name", "yes", "no"), [("cp1251", "рост", "ИСТИНА", "ЛОЖЬ"), ("cp1252", "año", "sí", "no")]
)
def test_encoding_is_detected_in_a_mostly_numeric_file(encoding, name, yes, no):
    table = f"{name};y\n" + "".join(f"{index * 37};{yes if index % 3 else no}\n" for index in range(300))
    dataset = read_table(table.encode(encoding))
    assert (dataset.feature_names, dataset.schema.classes.positive) == ((name,), yes)
    assert any("encoding=" in note for note in dataset.notes)


def test_pound_sign_in_cp1252_and_explicit_encodings():
    assert read_table("fee,y\n£5,1\n£70,0\n".encode("cp1252")).schema.features == (Feature("fee", unit="£"),)
    assert read_table("рост,y\n1,1\n2,0\n".encode("cp866"), encoding="cp866").feature_names == ("рост",)
    for encoding, message in (("utf-8", "line 2 is not"), ("klingon", "unknown"), ("hex", "unknown")):
        with pytest.raises(InputError, match=message):
            read_table(b"a,y\n\xff,1\n", encoding=encoding)


@pytest.mark.parametrize("note", [["checked"], [None, None, "checked"]])
def test_largest_sheet_is_read_without_its_side_note(note):
    data = build_workbook([["far"], *[[]] * 30, {"Z": "apart"}], [*SHEET[:2], SHEET[2] + note, SHEET[3]])
    assert get_rows(read_table(data)) == SHEET_ROWS
    assert "'Sheet2'" in read_table(data).notes[1]


def test_sheet_is_selected_by_name():
    data = build_workbook(SHEET, [[1, 0], [2, 1]])
    assert get_rows(read_table(data, sheet="sheet2")) == [(1, 0), (2, 1)]
    with pytest.raises(InputError, match="Sheet1 and Sheet2"):
        read_table(data, sheet="other")


def test_uncomputed_formula_is_an_error_only_in_a_used_column():
    data = build_workbook([["a", "twice", "y"], [1, "=A2*2", 0], [2, "=A3*2", 1]])
    with pytest.raises(InputError, match="'twice': a formula has no stored value"):
        read_table(data)
    assert len(read_table(data, ignore=("twice",))) == 2


@pytest.mark.parametrize("days", [1e10, 1e15, 1e300])
def test_out_of_range_duration_gives_no_traceback(days, capfd):
    from openpyxl import Workbook

    workbook = Workbook()
    for row in (["a", "y"], [days, 1], [2, 0]):
        workbook.active.append(row)
    workbook.active["A2"].number_format = "[h]:mm:ss"
    try:
        assert get_rows(read_table(capture_bytes(workbook.save)))[0] == (Fraction(repr(days)), 1)
    except InputError as error:
        assert "duration" in str(error) or "out of range" in str(error)
    assert not capfd.readouterr().err


def test_chunks_of_different_dtypes_are_concatenated_exactly(monkeypatch):
    monkeypatch.setattr(row_parser, "CHUNK_SIZE", 1)
    cells = ["255", "-200", "70000", "NA", "16777217", "3000000000", "0.1"]
    for count in range(3, 8):
        dataset = read_table("1,1,0\n2,1,1\n" + "".join(f"{cell},1,1\n" for cell in cells[:count]))
        expected = [Fraction(cell) for cell in cells[:count] if cell != "NA"]
        assert [row[0] for row in get_rows(dataset)[2:]] == expected


def test_oversized_line_and_gzip_bomb_are_rejected_before_parsing(monkeypatch):
    monkeypatch.delattr(row_parser.RowParser, "parse_rows")
    with pytest.raises(InputError, match="line 1001 is too long"):
        read_table("1,0\n" * 1000 + "1," * 600_000)
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(gzip.compress(b"1,0\n" * 2000))
