"""The memory bounds of a run's history."""

from tests.helpers import make_run


def test_history_stays_bounded():
    run = make_run("flipped", {"size": "6", "noise": "0.5"}, order="shuffle", epochs=10**6)
    run.history._capacity = 64
    for target in range(0, 40_000, 20):
        run.seek(target)
    assert run.step > 39_000
    assert len(run.history) <= 64 + 48


def test_recorded_epoch_counts_are_capped(monkeypatch):
    monkeypatch.setattr("perceptron.training.history.MAX_RECORDED_EPOCHS", 50)
    run = make_run("xor", epochs=10**12)
    run.seek(4 * 3000 + 2)
    snapshot = run.take_snapshot()
    assert (snapshot.epoch, len(list(snapshot.updates_per_epoch)), snapshot.epoch_updates) == (3001, 50, 2)
    assert len(run.history.epoch_ends) < 300
