from pathlib import Path

import pytest
from pypdf import PdfReader


def read_pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_each_sheet_starts_a_page_and_names_stay_text(cli, monkeypatch):
    monkeypatch.setattr("perceptron.io.export.worksheet_pdf.SHEETS_PER_BATCH", 3)
    names = ["José Núñez", "Иван Петров", '#panic("x") *b* $y$ <z> \\', "张伟"]
    Path("names.txt").write_text("\n".join(names), "utf-8")
    assert cli("homework and --roster names.txt -o hw").status == 0
    pages = read_pages("hw/sheets.pdf")
    assert len(pages) == 2 * len(names)
    for name, first_page, second_page in zip(names, pages[::2], pages[1::2], strict=True):
        assert first_page.startswith("Worksheet: and Name: ")
        assert name in first_page or name == "张伟"  # its glyphs depend on the installed fonts
        assert "Draw the line" in second_page
        assert "weighted sum 25%" in second_page


@pytest.mark.parametrize(("kind", "title"), [("worksheet", "Worksheet: xor"), ("answers", "Answers: xor")])
def test_a_worksheet_exported_to_a_pdf_name_is_a_pdf_with_every_column(cli, kind, title):
    assert cli(f"export xor --learner network --hidden 2 --epochs 1 --as {kind} -o ws.PDF").status == 0
    text = " ".join(read_pages("ws.PDF"))
    assert text.startswith(title)
    assert ("Draw the decision boundary" in text) == (kind == "worksheet")
    assert "".join(text.split("Steps")[1].split()).replace("\u200b", "").count("w(") == 8


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [("and --as csv", "the csv export is text"), ("xor --epochs 100000 --as answers", "20,000 table cells")],
)
def test_what_cannot_be_a_pdf_is_refused(cli, arguments, expected):
    assert expected in cli(f"export {arguments} -o ws.pdf").err
    assert not Path("ws.pdf").exists()
