"""Regenerates the snapshots, or those whose names start with a PREFIX: python -m tests.snapshots [PREFIX…]

Then read `git diff tests/snapshots` before committing: a snapshot is only as right as its last review.
"""

import asyncio
import os
import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

from tests.snapshots.capture import RULES_PATH, SCREENS_DIRECTORY, capture_screen, format_worksheet_rules
from tests.snapshots.cases import CASES

SCREENS_DIRECTORY.mkdir(exist_ok=True)
RULES_PATH.write_text(format_worksheet_rules(), "utf-8")
for path in SCREENS_DIRECTORY.glob("*.txt"):
    if path.stem not in CASES:
        path.unlink()
for name, case in CASES.items():
    if name.startswith(tuple(sys.argv[1:]) or ""):
        with TemporaryDirectory() as directory, chdir(directory):
            os.environ["XDG_STATE_HOME"] = os.path.join(directory, ".state")
            (SCREENS_DIRECTORY / f"{name}.txt").write_text(asyncio.run(capture_screen(case)), "utf-8")
