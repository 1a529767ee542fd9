"""Helpers for testing lessons."""

from tui.lessons.progress import LessonProgress

CUSTOM_LESSON = """title = "Mine"
[[page]]
data = "days.csv"
settings = { rate = 1 }
say = "There are {rows} rows."
task = "Press `G`."
check = { outcome = "converged", updates = ">= 1" }
"""


def load_passed_counts():
    """Return the stored number of pages passed, by the lesson's progress key."""
    return {key: record.passed for key, record in LessonProgress(stored=True).load_records().items()}
