from tests.tui.driver import run_app


async def test_multiclass_matrix_has_every_test_count_and_scrolls_to_the_training_counts():
    async with run_app("digits", split="0.3", learner="multiclass") as driver:
        await driver.press("e v")
        rows = [line[1:-1].split() for line in driver.get_pane_text("scores").splitlines()[3:13]]
        assert [list(map(int, row[1:])) for row in rows] == driver.snapshot.test_evaluation.confusion_matrix
        assert "training:" in await driver.press("shift+tab end")
