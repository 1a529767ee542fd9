"""From an LMS's roster, through its zip of submissions, to a file that it can import."""

import zipfile

from tests.classroom import create_homework, format_csv, read_csv, read_records, solve_sheet, write_csv

CANVAS_ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (101)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"One, Alpha",11,s1,a1,ML,8.00
"One, Alpha",12,s2,a2,ML,7.00
"Two, Beta",13,s3,b3,ML,6.00
"Student, Test",14,,f0f0,ML,
"""
MOODLE_ROSTER = """Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade)
Participant 31,Alpha One,a1@example.org,Submitted,,10.00,-
Participant 32,Alpha One,a2@example.org,Submitted,,10.00,-
Participant 33,Beta Two,b3@example.org,No submission,,10.00,-
"""


def write_zip(tables):
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        for name, table in tables.items():
            archive.writestr(name, format_csv(table))


def solve_without_rate(stem):
    return solve_sheet(stem, change=lambda rate, error, x: error * x)


def test_canvas_namesakes_stay_apart_and_import_by_id(cli):
    create_homework(cli, roster=CANVAS_ROSTER)
    write_zip(
        {
            "onealpha_11_501_Two, Beta.csv": solve_sheet("One, Alpha"),
            "onealpha_LATE_12_502_One, Alpha.csv": solve_without_rate("One, Alpha-2"),
        }
    )
    assert "canvas.csv" in cli("grade hw submissions.zip --points 20").err
    assert read_csv("hw/marks/gradebook.csv")[0][:8] == [
        *CANVAS_ROSTER.splitlines()[0].split(","),
        "name",
        "file",
    ]
    columns = ("ID", "right", "of", "weighted sum %", "decision %", "update %", "note")
    assert [[record[name] for name in columns] for record in read_records("hw/marks/gradebook.csv")] == [
        ["11", "20", "20", "100", "100", "100", ""],
        ["12", "10", "20", "100", "100", "0", ""],
        ["13", "", "", "", "", "", "missing"],
    ]
    assert read_csv("hw/marks/canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw"],
        ["Points Possible", "", "", "", "", "20"],
        ["One, Alpha", "11", "s1", "a1", "ML", "20"],
        ["One, Alpha", "12", "s2", "a2", "ML", "10"],
    ]


def test_a_moodle_worksheet_gets_its_grade_column_on_its_own_scale(cli):
    create_homework(cli, roster=MOODLE_ROSTER)
    write_zip(
        {
            "Alpha One_31_assignsubmission_file/Beta Two.csv": solve_without_rate("Alpha One"),
            "Alpha One_32_assignsubmission_file/Alpha One.csv": solve_sheet("Alpha One-2"),
        }
    )
    cli("grade hw submissions.zip")
    assert [
        (row["Identifier"], row["Grade"], row["right"]) for row in read_records("hw/marks/gradebook.csv")
    ] == [
        ("Participant 31", "5", "50"),
        ("Participant 32", "10", "100"),
        ("Participant 33", "", ""),
    ]


def test_a_list_of_names_keeps_the_documented_columns_first_and_a_withheld_mark_is_blank(cli):
    create_homework(cli, names=["Ann", "=Bo"])
    write_csv("in/Ann.csv", solve_sheet("_Bo"))
    cli("grade hw in")
    header = read_csv("hw/marks/gradebook.csv")[0]
    assert header[:8] == [
        "name",
        "file",
        "right",
        "of",
        "first wrong step",
        "first wrong column",
        "slips",
        "note",
    ]
    ann, bo = read_records("hw/marks/gradebook.csv")
    assert (ann["right"], bool(ann["needs review"]), bo["name"]) == ("", True, "'=Bo")
