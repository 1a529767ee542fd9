"""The `export` command."""

import json
from pathlib import Path

import pytest

from tests.perceptron.figures.helpers import list_svg_texts

LI_HANG_ROWS = "3,3,1\n4,3,1\n1,1,-1\n"


def test_pocket_answer_key_has_the_last_and_the_best_weights(cli):
    answer_key = cli("export flipped --learner pocket --epochs 2 --as answers").out
    record = json.loads(cli("train flipped --learner pocket --epochs 2 --json").out)
    last_weights = [cell.strip() for cell in answer_key.split("\n\n## Result")[0].split("|")[-4:-1]]
    assert "Last weights: x1 {}, x2 {}, bias {}.".format(*last_weights) in answer_key
    assert "pocket's weights: x1 {}, x2 {}, bias {}.".format(*record["weights"], record["bias"]) in answer_key


def test_bipolar_labels_are_exported_as_minus_one(cli):
    sheet = cli("export - --like li-hang --as answers --mistakes-only", stdin=LI_HANG_ROWS).out
    assert "target" not in sheet
    assert "| 3 | 1 | 3 | 1 | 1 | -1 | 1 | 7 | -7 | yes | 2 | 2 | 0 |" in sheet
    assert (sheet.count("| yes |"), sheet.count("| no |")) == (7, 0)
    assert "target" in cli("export - --notation binary --as worksheet", stdin=LI_HANG_ROWS).out
    assert "like li-hang" in cli("train - --like li-hang --rate 2", stdin=LI_HANG_ROWS).out


@pytest.mark.parametrize(
    ("file_format", "signature"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
def test_markup_in_names_stays_text_in_every_figure_format(cli, recwarn, file_format, signature):
    Path("t.csv").write_text("$\\frac{a$,<b>&密度,_y\n0,0,$no$\n1,1,_是\n", "utf-8")
    output_path = Path(f"t.{file_format}")
    result = cli("export", "t.csv", "--as", file_format, "-o", output_path)
    assert (result.status, len(recwarn)) == (0, 0)
    assert output_path.read_bytes().startswith(signature)
    if file_format == "svg":
        assert {"$\\frac{a$", "<b>&密度", "target $no$", "target _是"} <= set(list_svg_texts(output_path))


def test_figure_overwrites_a_file_only_with_force(cli):
    Path("walk.svg").write_text("mine")
    assert "--force" in cli("export walk --as svg -o walk.svg").err
    assert Path("walk.svg").read_text() == "mine"
    assert cli("export walk --as svg -o walk.svg --force").status == 0
    assert "0 of 4 misclassified; row 2 on the line: a tie predicts 0" in list_svg_texts("walk.svg")


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("--as png", "-o FILE.png"),
        ("--as png -o a.pdf", "end it in .png"),
        ("--as csv --view curve", "is for figures"),
        ("--as csv --title x", "--title is for figures"),
        ("--as svg --view curve --previous-line -o a.svg", "--previous-line is for the boundary view"),
        ("--as svg --product --weight-vector -o a.svg", "--weight-vector needs one neuron"),
        ("--as svg --view theorem -o a.svg", "doesn't start from zero"),
        (f"--as svg --title {'x' * 201} -o a.svg", "--title has 201 characters"),
        ("--as svg --view pictures -o a.svg", "--image"),
        ("--as svg -o nowhere/a.svg", "no such directory"),
    ],
)
def test_figure_error_names_its_cause_and_writes_nothing(cli, arguments, expected_message):
    result = cli("export", "walk", *arguments.split())
    assert result.status > 0 and expected_message in result.err
    assert list(Path().glob("*a.*")) == []


def test_title_replaces_the_default_and_may_start_with_a_dash(cli):
    assert cli("export and --as svg --view surface --title -1<x -o a.svg").status == 0
    texts = list_svg_texts("a.svg")
    assert "-1<x" in texts and not any("converged" in text for text in texts)
