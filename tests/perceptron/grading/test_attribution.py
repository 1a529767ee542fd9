import pytest

from perceptron.errors import InputError
from perceptron.grading.attribution import StudentFinder
from perceptron.grading.uploads import Upload
from perceptron.homework.student import Student, create_unique_stems

NAMES = ["Ann", "Ann Lee", "José Núñez", "Bo", "Bo", "Mary Jane van Dyke", "张伟"]


def find_stems(path, students=None):
    students = students or list(map(Student, NAMES, create_unique_stems(NAMES)))
    upload = Upload(f"in/{path}", tuple(path.split("/")[:-1]), read=None)
    return [student.stem for student in StudentFinder(students).find_by_path(upload)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("ANN.CSV", ["Ann"]),
        ("hw1 lee_ann (1).csv", ["Ann Lee"]),
        ("AnnLee.csv", ["Ann Lee"]),
        ("jose nunez_77/sheet.csv", ["José Núñez"]),
        ("Ann Lee/Bo-2.csv", ["Ann Lee"]),
        ("bo.csv", ["Bo", "Bo-2"]),
        ("Bo-2.csv", ["Bo-2"]),
        ("Untitled.csv", []),
        ("Week_1_2_Ann.csv", ["Ann"]),
        ("Ann Lee_32_assignsubmission_file/Ann.csv", ["Ann Lee"]),
        ("Ann Lee_32_assignsubmission_file_Ann.csv", ["Ann Lee"]),
        ("Ann_32_assignsubmission_file/Ann Lee_33_assignsubmission_file/x.csv", ["Ann"]),
        ("Ann_32_assignsubmission_file/leeann_12_502_x.csv", ["Ann"]),
        ("vandykemaryjane_LATE_12_502_Ann.csv", ["Mary Jane van Dyke"]),
        ("núñezjosé_12_502_Ann.csv", ["José Núñez"]),
        ("leeann_12_502_Ann_32_assignsubmission_file_x.csv", ["Ann Lee"]),
        ("张伟_12_502_Ann.csv", ["张伟"]),
    ],
)
def test_the_lms_prefix_comes_before_the_directory_and_the_file_name(path, expected):
    assert find_stems(path) == expected


@pytest.mark.parametrize("path", ["Cy Young_9_assignsubmission_file/Ann.csv", "youngcy_9_502_Ann.csv"])
def test_an_upload_from_someone_off_the_roster_is_not_given_to_the_student_it_names(path):
    with pytest.raises(InputError, match="not on the roster"):
        find_stems(path)


def test_a_number_in_an_ordinary_roster_is_not_taken_for_an_lms_id():
    students = [Student("Ann", "Ann", {"ID": "1"}), Student("Bo", "Bo", {"ID": "2"})]
    assert find_stems("ann_2_502_x.csv", students) == ["Ann"]
