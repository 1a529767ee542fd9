import csv
import io


def test_worksheet_equals_the_answers_with_computed_cells_blank(cli):
    def parse_steps_table(text):
        lines = text.split("## Steps")[1].splitlines()
        return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("| ")]

    flags = "and --start random --seed 3 --as"
    sheet, answers = (
        parse_steps_table(cli(f"export {flags} {kind}").out) for kind in ("worksheet", "answers")
    )
    exported = cli(f"export {flags} csv").out.replace("wanted", "target").replace("says", "prediction")
    assert answers == list(csv.reader(io.StringIO(exported)))
    assert answers[1] == ["1", "1", "1", "1", "1", "1", "0.1", "-0.8", "0", "1", "-0.5", "0.2", "-0.2"]
    assert sheet[1:] == [row[:7] + [""] * 6 for row in answers[1:]]
