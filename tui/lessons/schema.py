"""The TOML tables of a lesson file. The field names are the file's keys, as docs/lessons.md lists them."""

from typing import Annotated, Any, Literal

import msgspec

MAX_PAGES = 200  # each page's run is simulated when the lesson loads
MAX_CHOICES = 9  # each is selected with a digit key


class ChoiceTable(msgspec.Struct, forbid_unknown_fields=True):
    """One answer to a multiple-choice question."""

    text: str
    right: bool = False
    reply: str = ""
    # If set, selecting this choice trains a few epochs with the update rule, or with its negation.
    rule: Literal["", "forwards", "backwards"] = ""


class PageTable(msgspec.Struct, forbid_unknown_fields=True, rename="kebab"):
    """One [[page]] table."""

    say: str
    task: str = ""
    hint: str = ""
    done: str = ""
    data: str = ""
    settings: dict[str, Any] = {}
    view: str = ""
    check: dict[str, Any] = {}
    choice: Annotated[list[ChoiceTable], msgspec.Meta(max_length=MAX_CHOICES)] = []
    answer: Any = None  # a number, a list of numbers, or a variable name in braces
    within: Any = 0
    keys: str = ""
    # A question that is asked before the task of a page with a check, its hint, and the reply to its answer.
    question: str = ""
    question_hint: str = ""
    reply: str = ""
    hide_scores: bool = False
    added_in: Annotated[int, msgspec.Meta(ge=1)] = 1  # the revision of the lesson that added this page


class LessonTable(msgspec.Struct, forbid_unknown_fields=True):
    """The top level of a lesson file."""

    title: str
    page: Annotated[list[PageTable], msgspec.Meta(max_length=MAX_PAGES)] = []
