import pytest
import torch

from graphspeak.learning.checkpoints import Checkpoint
from graphspeak.learning.dropout import SlicedDropout
from graphspeak.learning.loop import fit
from graphspeak.learning.plan import Plan
from graphspeak.storage.errors import GraphspeakError
from tests.learning.regression import TRUTH, regression


@pytest.fixture
def checkpoint(tmp_path):
    return Checkpoint(tmp_path / "model", identity="line")


def stop_at(step):
    def progress(stage, done, total):
        if stage.startswith(f"step {step},"):
            raise KeyboardInterrupt

    return progress


def test_it_learns_and_scores_as_it_goes(checkpoint):
    task = regression()
    outcome = fit(task, Plan(), checkpoint)
    torch.testing.assert_close(task.network.weights.detach(), TRUTH, atol=0.02, rtol=0)
    assert [scores["step"] for scores in outcome.evaluations] == [20, 40, 60, 80, 100]
    assert not task.network.training


def test_the_log_gives_the_time_left_once_before_the_first_scores(checkpoint, caplog, monkeypatch):
    monkeypatch.setattr("graphspeak.learning.loop.CHECKPOINT_SECONDS", -1)
    caplog.set_level("INFO", "graphspeak")
    fit(regression(), Plan(steps=10, evaluations=2), checkpoint)
    told = [(line.split(":")[0], "held out" in line) for line in caplog.messages]
    assert told == [("step 1", False), ("step 5", True), ("step 10", True)]
    assert caplog.messages[0].endswith(" min left")


def test_a_resumed_run_ends_where_an_unbroken_one_does(checkpoint):
    unbroken, resumed = regression(dropout=0.3), regression(dropout=0.3)
    expected = fit(unbroken, Plan(steps=30), checkpoint)
    checkpoint.remove()
    with pytest.raises(KeyboardInterrupt):
        fit(regression(dropout=0.3), Plan(steps=30), checkpoint, progress=stop_at(15))
    steps = []
    outcome = fit(
        resumed, Plan(steps=30, resume=True), checkpoint, progress=lambda *told: steps.append(told)
    )
    assert len(steps) == 18
    assert torch.equal(resumed.network.weights, unbroken.network.weights)
    assert outcome.evaluations == expected.evaluations


def test_a_stopped_run_is_neither_lost_nor_mistaken_for_another(checkpoint, tmp_path):
    fit(regression(), Plan(steps=2), checkpoint)
    with pytest.raises(GraphspeakError, match="--resume"):
        checkpoint.check_start(resume=False, overwrite=False)
    with pytest.raises(GraphspeakError, match="other data or settings"):
        fit(regression(), Plan(resume=True), Checkpoint(tmp_path / "model", identity="curve"))
    checkpoint.path.write_bytes(b"cut short")
    with pytest.raises(GraphspeakError, match="damaged"):
        fit(regression(), Plan(resume=True), checkpoint)


def test_minutes_end_the_run_and_the_steps_are_recorded(checkpoint):
    outcome = fit(regression(default_steps=10**9), Plan(minutes=0.002), checkpoint)
    assert outcome.evaluations[-1]["step"] == outcome.steps > 0


def test_patience_stops_early_and_keeps_the_best_weights(checkpoint):
    scores, seen = iter([1, 3, 2, 2, 9]), []

    def evaluate():
        seen.append(task.network.weights.clone())
        return {"score": next(scores)}

    task = regression(evaluate=evaluate, patience=2, decay=False)
    assert fit(task, Plan(steps=10), checkpoint).steps == 8
    assert torch.equal(task.network.weights, seen[1])


def test_sliced_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = SlicedDropout(0.2)(torch.ones(333, 301))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.2, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
