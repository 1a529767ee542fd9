"""The labels in the weight-space view."""

import re

from tests.tui.driver import run_app


async def test_labels_do_not_overlap_and_the_axis_is_named():
    async with run_app("iris", learner="adaline", rate="0.001") as user:
        await user.press("e s v v v")
        labels = re.findall(r"\d[\d←→↑↓]*[←→↑↓]", user.get_pane_text("space"))
        assert len(labels) > 3 and all(re.fullmatch(r"\d{1,3}.", label) for label in labels)
        assert "w(sepal width)" in user.get_pane_text("space")
