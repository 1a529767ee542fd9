import pytest

from perceptron.errors import InputError
from tests.helpers import get_rows, read_table
from tests.perceptron.io.tables.sample_tables import (
    CLEAN_BODY,
    CLEAN_CSV,
    CLEAN_HEADER,
    CLEAN_ROWS,
    INTEGER_ROWS,
    map_lines,
    relabel_csv,
)

EQUIVALENT_FILES = {
    "semicolons and decimal commas": CLEAN_CSV.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN_CSV.replace(",", "\t").replace(".", ","),
    "blanks and decimal commas": CLEAN_CSV.replace(",", "  ").replace(".", ","),
    "quoted decimal commas": map_lines(
        lambda _, line: ",".join(f'"{c.replace(".", ",")}"' for c in line.split(","))
    ),
    "blanks mixed with tabs": map_lines(lambda _, line: "  " + line.replace(",", " ", 1).replace(",", "\t")),
    "doubled tabs": CLEAN_CSV.replace(",", "\t").replace("\t7", "\t\t7"),
    "padding": CLEAN_CSV.replace(",", " ,  "),
    "old Mac line ends": CLEAN_CSV.replace("\n", "\r"),
    "no last line end": CLEAN_CSV.strip(),
    "no header": CLEAN_BODY,
    "titles": "Fruit, as weighed in 2020\n\nRows: 4\n" + CLEAN_CSV,
    "a padded title": "Fruit,,\nExported,2020,\n,,\n" + CLEAN_CSV + ",,\n",
    "a title and no header": "Fruit\n" + CLEAN_BODY,
    "comments": "# made by a script\n# " + CLEAN_CSV + "# end\n",
    "a separator line": "sep=;\n" + CLEAN_CSV.replace(",", ";"),
    "a repeated header": CLEAN_CSV.replace("4,0,0", "\n\ufeffSize,Weight,Ripe\n4,0,0"),
    "units": CLEAN_HEADER + "\n(cm),(g),\n" + CLEAN_BODY,
    "totals": CLEAN_CSV + "Total,1327.5,2\n",
    "trailing separators": CLEAN_CSV.replace("\n", ",\n"),
    "an empty column on the left": map_lines(lambda _, line: "," + line),
    "a pandas index": map_lines(lambda index, line: f"{index - 1 if index else ''},{line}"),
    "a pandas index, saved twice": map_lines(
        lambda index, line: f"{index or ''},{index or 'Unnamed: 0'},{line}"
    ),
    "pandas without names": "0,1,2\n" + CLEAN_BODY,
    "R's write.table": map_lines(
        lambda index, line: (f'"{index}" ' if index else "") + line.replace(",", " ")
    ),
    "thousands": CLEAN_CSV.replace("1300.5", '"1,300.5"'),
    "thousands points": CLEAN_CSV.replace(",", ";").replace(".", ",").replace("1300", "1.300"),
    "exponents and a real minus": CLEAN_CSV.replace("-2.25", "−225E-2").replace(
        "20", "2.000000000000000000e+01"
    ),
    "a label with no name": CLEAN_CSV.replace(",ripe", ""),
    "trailing separators under the header only": CLEAN_HEADER + "\n" + CLEAN_BODY.replace("\n", ",\n"),
    "years for names": CLEAN_CSV.replace("size,weight,ripe", "2019,2020,y"),
    "wavelengths for names": relabel_csv("ripe", "green").replace("size,weight,ripe", "450,550,state"),
    "a row commented out": CLEAN_CSV + "#3,4,0\n",
    "Weka": "@relation fruit\n@attribute a real\n@attribute b real\n@attribute ripe {0,1}\n@data\n"
    + CLEAN_BODY,
    "+ and -": relabel_csv("+", "-"),
    "a German spreadsheet": relabel_csv("WAHR", "FALSCH"),
    "-1 and +1": relabel_csv("+1", "-1"),
    "1.0 and 0.0": relabel_csv("1.0", "0.0"),
    "yes and no": relabel_csv("Yes", "NO").replace("Yes", "yes", 1),
    "true and false": relabel_csv("TRUE", "False"),
    "the later word": relabel_csv("Ripe fruit", "green"),
    "the larger number": relabel_csv("10", "9"),
    **{
        encoding: CLEAN_CSV.replace("size", "Größe").encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "cp1252")
    },
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_equivalent_files_give_the_same_rows(name):
    assert get_rows(read_table(EQUIVALENT_FILES[name])) == CLEAN_ROWS


def test_row_number_in_a_small_table_is_kept_with_a_notice():
    dataset = read_table(map_lines(lambda index, line: f"{index or 'day'},{line}"))
    assert dataset.feature_names[0] == "day"
    assert any("row number" in note for note in dataset.notes)


def test_columns_are_selected_by_name_or_number():
    dataset = read_table(
        "kind,a,b,c\nx,1,2,3\ny,4,5,6\nz,7,8,9\n", label="1", positive="Y", features=("C", "2")
    )
    assert get_rows(dataset) == [(3, 1, 0), (6, 4, 1), (9, 7, 0)]
    assert dataset.notes[0] == "Class 1 is kind = y; class 0 is x or z."


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("# AND gate\n1 2 1\n3 4 0\n5 1 0\n0 3 1\n", ("x1", "x2")),
        ("# class 1\n1 2 1\n# class 0\n3 4 0\n5 1 0\n#class one again\n0 3 1\n", ("x1", "x2")),
        (
            '## a 5" floppy disk\n# 1 2 3 4\n# 5 6 7 8\n1 2 1 # first\n3 4 0 # second\n5 1 0 #\n0 3 1\n',
            ("x1", "x2"),
        ),
        ("# my data\n# a b y\n1 2 1\n3 4 0\n5 1 0\n0 3 1\n", ("a", "b")),
        ("# my data\na b y\n1 2 1\n3 4 0\n5 1 0\n0 3 1\n", ("a", "b")),
        ("a,b,y\n0,1,2,1\n1,3,4,0\n2,5,1,0\n3,0,3,1\n", ("a", "b")),
        ("    a  b  y\n17  1  2  1\n3   3  4  0\n3   5  1  0\n8   0  3  1\n", ("a", "b")),
        ("   a c  b  y\n0    1  2  1\n1    3  4  0\n2    5  1  0\n3    0  3  1\n", ("a c", "b")),
    ],
    ids=range(8),
)
def test_comments_and_index_columns_shift_no_name(content, names):
    dataset = read_table(content)
    assert (dataset.feature_names, get_rows(dataset)) == (names, INTEGER_ROWS)


def test_hash_signs_used_as_pixels_are_not_comments():
    assert len(read_table("a b c y\n# . # T\n. # . L\n# # . T\n. . # L\n")) == 4


def test_short_header_over_distinct_integers_is_rejected():
    with pytest.raises(InputError, match=r"3 names for 4 columns.*before 'a'.*after 'y'"):
        read_table("a,b,y\n17,1,2,1\n3,3,4,0\n40,5,1,0\n8,0,3,1\n")
