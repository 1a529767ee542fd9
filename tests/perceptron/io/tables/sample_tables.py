"""Small tables, and builders of the files that hold them."""

import io
import zipfile
from fractions import Fraction

from perceptron.io.tables.source import TableSource

CLEAN_CSV = "size,weight,ripe\n1.5,20,1\n-2.25,7,0\n0.125,1300.5,1\n4,0,0\n"
CLEAN_HEADER, CLEAN_BODY = CLEAN_CSV.split("\n", 1)
CLEAN_ROWS = [tuple(map(Fraction, line.split(","))) for line in CLEAN_BODY.split()]

INTEGER_CSV = "a,b,y\n1,2,1\n3,4,0\n5,1,0\n0,3,1\n"
INTEGER_ROWS = [(1, 2, 1), (3, 4, 0), (5, 1, 0), (0, 3, 1)]


def relabel_csv(positive, negative):
    """Return CLEAN_CSV with the labels `positive` and `negative` in place of 1 and 0."""
    return CLEAN_CSV.replace(",1\n", f",{positive}\n").replace(",0\n", f",{negative}\n")


def map_lines(transform):
    """Return CLEAN_CSV with `transform(index, line)` applied to each line. The header has index 0."""
    return "".join(transform(index, line) + "\n" for index, line in enumerate(CLEAN_CSV.split()))


def make_source(content):
    """Return a source named new.csv that holds the text or bytes `content`."""
    return TableSource("new.csv", content if isinstance(content, bytes) else content.encode())


def capture_bytes(write):
    """Return the bytes that `write(file)` writes."""
    output = io.BytesIO()
    write(output)
    return output.getvalue()


def build_workbook(*sheets):
    """Return an xlsx file with an empty sheet, then Sheet1, Sheet2, ... holding the rows in `sheets`."""
    from openpyxl import Workbook

    workbook = Workbook()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    return capture_bytes(workbook.save)


def build_zip(members, compression=zipfile.ZIP_DEFLATED):
    """Return a zip archive of `members`, a mapping from paths to contents."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", compression) as archive:
        for path, content in members.items():
            archive.writestr(path, content)
    return output.getvalue()
