from annotator import training
from annotator.conventions import Conventions
from annotator.profiles import Recipe
from annotator.training.stacking import train_committee
from tests.material import DEMO, demo_gold
from tests.webapp.team import queued, run_jobs, stored_analysis
from webapp.corpus.models import Pool
from webapp.learning import schedule

ODD = (("엉뚱", "IC"),)


def test_gold_trains_a_model_which_then_accepts_unverified(trained):
    assert (trained.status["stage"], trained.status["verified"]) == ("trained", False)
    assert trained.counts["accepted"] and trained.counts["queued"]
    assert "unverified" in trained.annotator.page("")


def test_the_first_model_trains_by_itself_after_the_seed(team, trains_at_once, monkeypatch):
    monkeypatch.setattr(schedule, "SEED_SENTENCES", 3)
    team.upload((DEMO / "text.txt").read_bytes())
    for expected in ("no_model", "no_model", "trained"):
        team.annotator.finish(team.annotator.claim()[0])
        run_jobs()
        assert team.status["stage"] == expected


def test_retraining_learns_decisions_only_and_never_changes_one(trained, trains_at_once):
    sentence = next(s for s in trained.annotator.claim(4) if 1 < len(queued(s)) < len(s["eojeols"]))
    eojeol = queued(sentence)[0]
    trained.annotator.decide(eojeol, ODD)
    assert "now in use" in trained.outcome(trained.manager.post("models/"))["message"]
    (partly,) = [s for s in trains_at_once[-1] if s.text == sentence["text"]]
    assert [e.analysis for e in partly.eojeols if e.checked] == [ODD]
    pooled = trained.project.sentences.exclude(pool=Pool.TRAINING).values_list("text", flat=True)
    assert pooled and not set(pooled) & {s.text for s in trains_at_once[-1]}
    assert stored_analysis(eojeol) == ODD
    assert trained.counts["decided"] == 1
    assert trained.annotator.claim()[0]["model"] == trained.project.models.get(number=2).id


def test_a_worse_model_is_kept_but_not_used(trained, monkeypatch):
    recipe = Recipe(chosen_members=["analyzer"])
    worse = train_committee(demo_gold()[:2], Conventions(), recipe, lambda *_: None)
    monkeypatch.setattr(training, "train", lambda *_: worse)
    before = trained.counts
    assert "Model 1 stays in use" in trained.outcome(trained.manager.post("models/"))["message"]
    models = trained.manager.get("models/")["results"]
    assert [(model["number"], model["is_current"]) for model in models] == [(2, False), (1, True)]
    assert trained.counts == before


def test_a_chosen_profile_serves_later_training_too(trained):
    trained.outcome(trained.manager.post("models/", profile="fast"))
    trained.outcome(trained.manager.post("models/"))
    assert trained.manager.get("models/")["results"][0]["profile"] == "fast"


def test_there_must_be_something_to_train_on(cold):
    assert "nothing to train on" in cold.manager.post("models/").json()["detail"]
