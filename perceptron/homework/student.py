"""A student, the identifiers that a roster gives them, and the stem of their file names."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

MAX_STEM_BYTES = 100
_IDENTIFIER_HEADING = re.compile(
    r"(?:student |sis user |sis login |user )?(?:id|number)|id number|identifier|login|(?:github_)?username"
    r"|e-?mail(?: address)?",
    re.IGNORECASE,
)
_WINDOWS_DEVICE_NAME = re.compile(
    r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|con(?:in|out)\$) *(?:\.|$)", re.IGNORECASE
)


@dataclass(frozen=True)
class Student:
    name: str
    stem: str = ""  # the name of the student's files, without a suffix
    roster_cells: dict[str, str] = field(default_factory=dict, compare=False)  # by column heading

    @property
    def identifier(self) -> str:
        """The first nonblank roster cell under a heading such as ID, username or email, or ""."""
        cells = (
            cell for heading, cell in self.roster_cells.items() if _IDENTIFIER_HEADING.fullmatch(heading)
        )
        return next(filter(None, cells), "")

    @property
    def canvas_id(self) -> str:
        """The user ID if the roster is a Canvas gradebook export, or ""."""
        return self.roster_cells["ID"] if is_canvas_header(self.roster_cells) else ""

    @property
    def moodle_id(self) -> str:
        """The participant number if the roster is a Moodle grading worksheet, or ""."""
        match = re.fullmatch(r"Participant ?(\d+)", self.roster_cells.get("Identifier", ""))
        return match[1] if match else ""


def is_canvas_header(headings: Collection[str]) -> bool:
    """Return whether `headings` has the columns that every Canvas gradebook export has."""
    return "ID" in headings and "Section" in headings and ("Student" in headings or "LastName" in headings)


def create_unique_stems(names: Sequence[str], reserved_stems: Iterable[str] = ()) -> list[str]:
    """Return a file stem for each of `names`, distinct from the others and from `reserved_stems`.

    Letter case is ignored, as it is on Windows and macOS. A repeated name gets the suffix -2, -3 and so on.
    """
    base_stems = [_create_safe_stem(name) for name in names]
    base_keys = set(map(fold_case, base_stems))
    used_keys = set(map(fold_case, reserved_stems))
    stems = []
    for base_stem in base_stems:
        stem, number = base_stem, 1
        while fold_case(stem) in used_keys or (number > 1 and fold_case(stem) in base_keys):
            number += 1
            stem = f"{base_stem}-{number}"
        used_keys.add(fold_case(stem))
        stems.append(stem)
    return stems


def _create_safe_stem(name: str) -> str:
    """Return `name` as a stem that no system takes for a path, hidden file, flag, formula or device."""
    stem = re.sub(r'[\\/:*?"<>|]|^[-.=+@~ ]+', "_", name)
    stem = stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
    return f"_{stem}" if _WINDOWS_DEVICE_NAME.match(stem) else stem.rstrip()


def fold_case(text: str) -> str:
    """Return `text` normalized for comparison without regard to letter case or Unicode composition."""
    return unicodedata.normalize("NFKC", text).casefold()


def split_name(text: str) -> list[str]:
    """Return the words and numbers in `text`, in lower case and without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = "".join(char for char in decomposed if char.isprintable() and not unicodedata.combining(char))
    return re.findall(r"\d+|[^\W\d_]+", letters)
