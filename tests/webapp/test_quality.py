import pytest

from tests.material import DEMO
from tests.webapp.team import queued, run_jobs, stored_analysis
from webapp.corpus.models import Eojeol, State


def calibrate(team):
    """Answer the blind sentences, which come first, by agreeing with all but the least sure."""
    levels = sorted(Eojeol.objects.exclude(confidence=None).values_list("confidence", flat=True))

    def answer(eojeol):
        is_sure = Eojeol.objects.get(id=eojeol["id"]).confidence > levels[len(levels) // 5]
        return stored_analysis(eojeol) if is_sure else [[eojeol["surface"], "NA"]]

    while (sentence := team.annotator.claim()[0])["blind"]:
        team.annotator.finish(sentence, answer)
    team.annotator.post("review/skip/", sentence=sentence["id"])
    run_jobs()


@pytest.fixture
def budgeted(trained):
    trained.set_policy(budget_percent=5)
    return trained


def test_the_threshold_moves_the_queue_as_previewed_and_no_decision(trained):
    trained.annotator.finish(trained.annotator.claim()[0])
    decided = trained.counts["decided"]
    preview = {row["threshold"]: row["queued"] for row in trained.manager.get("thresholds/")}
    for threshold in (0, 12.5, 4):
        trained.set_policy(threshold=threshold)
        assert (trained.counts["queued"], trained.counts["decided"]) == (
            preview[threshold],
            decided,
        )
    assert preview[0] < preview[4] < preview[12.5]


@pytest.mark.parametrize(
    "changes",
    [
        {"threshold": -1},
        {"threshold": "nan"},
        {"budget_percent": 0},
        {"use_agreement": False, "use_threshold": False},
    ],
)
def test_a_senseless_policy_is_refused(team, changes):
    before = team.manager.get("policy/")
    assert team.manager.patch("policy/", **changes).status_code == 400
    assert team.manager.get("policy/") == before


def test_a_small_project_is_told_that_it_cannot_repay_calibration(trained):
    assert "too small" in trained.status["next_step"]
    assert trained.status["calibration_sentences"] == 0
    trained.set_policy(confidence=1)
    assert trained.counts["accepted"] == 0


def test_calibration_is_served_first_and_blind(budgeted):
    (sentence,) = budgeted.annotator.claim()
    assert sentence["blind"] and queued(sentence) == sentence["eojeols"]
    for eojeol in sentence["eojeols"]:
        offered = [candidate["morphemes"] for candidate in eojeol["candidates"]]
        assert (offered, eojeol["analysis"]) == (sorted(offered), [])
        assert {candidate["probability"] for candidate in eojeol["candidates"]} == {None}
        assert eojeol["reasons"] == ["calibration"]


def test_an_answer_against_the_model_gets_a_second_look(budgeted):
    (sentence,) = budgeted.annotator.claim()
    first = sentence["eojeols"][0]
    budgeted.annotator.finish(
        sentence, lambda e: [["딴", "NA"]] if e is first else stored_analysis(e)
    )
    (again,) = queued(budgeted.manager.claim()[0])
    assert (again["id"], again["reasons"]) == (first["id"], ["calibration", "second_look"])
    budgeted.manager.decide(again, [["딴", "NA"]])
    assert Eojeol.objects.get(id=first["id"]).state == State.DECIDED


def test_the_budget_takes_over_once_the_sample_is_checked(budgeted):
    assert budgeted.status["stage"] == "trained"
    calibrate(budgeted)
    status = budgeted.status
    assert (status["stage"], status["verified"]) == ("calibrated", True)
    assert "at most 5%" in status["statement"]
    threshold = status["certificate"]["confidence"]
    assert status["rules"] == {"agreement": False, "threshold": None, "confidence": threshold}
    accepted = Eojeol.objects.filter(state=State.ACCEPTED)
    assert 0 < threshold < min(accepted.values_list("confidence", flat=True))
    budgeted.set_policy(keep_rules=True)
    assert budgeted.counts["accepted"] < status["counts"]["accepted"]


def test_a_new_model_is_scored_on_the_same_sample(budgeted):
    calibrate(budgeted)
    decided = budgeted.counts["decided"]
    budgeted.outcome(budgeted.manager.post("models/"))
    assert budgeted.status["verified"]
    assert budgeted.project.calibrations.first().model.number == 2
    assert budgeted.counts["decided"] == decided


def test_a_later_document_is_unverified_until_a_top_up(budgeted):
    calibrate(budgeted)
    budgeted.upload((DEMO / "text.txt").read_text("utf-8").replace("다.", "다!"))
    assert "top-up" in budgeted.status["statement"]
    assert not budgeted.status["verified"]
    calibrate(budgeted)
    assert budgeted.status["verified"]
