"""Binary containers: decompressing gzip and zip, and naming the formats that are not supported."""

from __future__ import annotations

import io
import re
from typing import TYPE_CHECKING

from perceptron.errors import InputError
from perceptron.io.tables.limits import check_byte_count
from perceptron.text_format import format_count, format_list, quote_text

if TYPE_CHECKING:
    from zipfile import ZipFile

GZIP_SIGNATURE = b"\x1f\x8b"
ZIP_SIGNATURE = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
_BLOCK_SIZE = 1 << 20

_EXTRACT = "extract the table first"
_EXPORT = "save its table as CSV"
# (pattern of the first bytes, format name, remedy)
_UNSUPPORTED_SIGNATURES = (
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB .mat file", _EXPORT),
    (rb"\x93NUMPY", "a NumPy .npy file", _EXPORT),
    (rb"\x89HDF", "an HDF5 file", _EXPORT),
    (rb"PAR1\x15", "a Parquet file", _EXPORT),
    (rb"ARROW1\0", "an Arrow (Feather) file", _EXPORT),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT),
    (rb"\x80[\x02-\x05]", "a Python pickle", _EXPORT),
    (rb"(?:RDX\d\n)?X\n\0\0\0", "an R data file", _EXPORT),
    (rb"\$FL[23]@", "an SPSS file", _EXPORT),
    (rb"<stata_dta>", "a Stata file", _EXPORT),
    (rb"\0\0\x08[\x01-\x04]\0", "an IDX file", _EXPORT),
    (rb"%PDF-", "a PDF document", _EXPORT),
    (rb"\x89PNG|\xff\xd8\xff", "an image", _EXPORT),
    (rb"BZh[1-9]1AY&SY", "a bzip2 archive", _EXTRACT),
    (rb"\xfd7zXZ", "an xz archive", _EXTRACT),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _EXTRACT),
    (rb"7z\xbc\xaf", "a 7z archive", _EXTRACT),
    (rb"Rar!\x1a", "a RAR archive", _EXTRACT),
    (rb"(?s).{256}\0ustar", "a tar archive", _EXTRACT),
    (rb"PK\x05\x06", "an empty zip archive", "it holds no table"),
    (re.escape(GZIP_SIGNATURE), "a nested gzip archive", _EXTRACT),
)
# (pattern of a member's path, format name), for formats that are zip archives
_UNSUPPORTED_ZIP_MEMBERS = (
    (r".*\.npy", "a NumPy .npz archive"),
    (r".*/data\.pkl", "a PyTorch file"),
    (r"word/document\.xml", "a Word .docx document"),
    (r"ppt/presentation\.xml", "a PowerPoint .pptx presentation"),
    (r"Index/Document\.iwa", "an Apple Numbers or Pages document"),
)
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
# Directories, hidden files and the documentation that accompanies a dataset.
_NON_TABLE_MEMBER = re.compile(
    r".*/|__MACOSX/.*|(?:.*/)?(?:\.[^/]*|(?:readme|licen[cs]e)(?:\.\w+)?|[^/]*\.names|Index)", re.IGNORECASE
)


def extract_table_bytes(data: bytes, max_bytes: int | None = None) -> tuple[bytes, str]:
    """Return the text or workbook inside `data`, and the name of the zip member that held it, if any.

    Raises InputError if `data` is in an unsupported format, or decompresses to over `max_bytes`
    (by default, the limit for a table).
    """
    member_name = ""
    if data.startswith(ZIP_SIGNATURE) and not _is_workbook_archive(data):
        data, member_name = _extract_only_member(data, max_bytes)
    if data.startswith(GZIP_SIGNATURE):
        data = _decompress_gzip(data, max_bytes)
    if data.startswith(ZIP_SIGNATURE) and not _is_workbook_archive(data):
        raise _create_format_error("a nested zip archive", _EXTRACT)
    for signature, format_name, remedy in _UNSUPPORTED_SIGNATURES:
        if re.match(signature, data):
            raise _create_format_error(format_name, remedy)
    return data, member_name


def _create_format_error(format_name: str, remedy: str) -> InputError:
    return InputError(f"it is {format_name}, which is neither text nor a workbook; {remedy}")


def _open_zip(data: bytes) -> ZipFile:
    import zipfile

    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, RuntimeError) as error:
        raise InputError(f"it can't be read as a workbook or a zip archive ({error})") from None


def _is_workbook_archive(data: bytes) -> bool:
    """Return whether the zip archive `data` is a workbook. Raises InputError for other zip-based formats."""
    paths = _open_zip(data).namelist()
    for pattern, format_name in _UNSUPPORTED_ZIP_MEMBERS:
        if any(re.fullmatch(pattern, path) for path in paths):
            raise _create_format_error(format_name, _EXPORT)
    return not _WORKBOOK_MEMBERS.isdisjoint(paths)


def _extract_only_member(data: bytes, max_bytes: int | None) -> tuple[bytes, str]:
    """Return the contents and the name of the only data file in the zip archive `data`."""
    import zipfile
    import zlib

    archive = _open_zip(data)
    members = [member for member in archive.infolist() if not _NON_TABLE_MEMBER.fullmatch(member.filename)]
    if not members:
        raise InputError("it is a zip archive that holds no table")
    if len(members) > 1:
        names = format_list([quote_text(member.filename) for member in members])
        raise InputError(f"it is a zip archive of {format_count(len(members), 'file')} ({names}); {_EXTRACT}")
    (member,) = members
    check_byte_count(member.file_size, "unpacked, the file", max_bytes)
    is_encrypted = bool(member.flag_bits & 1)
    # zipfile bounds the output of a read only for these two methods.
    if is_encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        problem = "is encrypted" if is_encrypted else "uses an unsupported compression method"
        raise InputError(f"it is a zip archive that {problem}; {_EXTRACT}")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size), member.filename
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise InputError(f"it can't be unpacked as a zip archive ({error})") from None


def _decompress_gzip(data: bytes, max_bytes: int | None) -> bytes:
    import gzip
    import zlib

    try:
        # The first pass only measures, so that a decompression bomb takes no memory.
        with gzip.open(io.BytesIO(data)) as file:
            while file.read(_BLOCK_SIZE):
                check_byte_count(file.tell(), "unpacked, the file", max_bytes)
            size = file.tell()
            file.seek(0)
            return file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"it can't be unpacked as gzip ({error})") from None
