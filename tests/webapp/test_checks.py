import json

import pytest

from tests.webapp.team import queued, run_jobs, stored_analysis
from webapp.checks.models import Check
from webapp.corpus.models import Eojeol

ODD, ODDER = [["엉뚱", "IC"]], [["더엉뚱", "IC"]]


@pytest.fixture
def doubled(cold):
    """The annotator has finished every sentence, and answered its first eojeol oddly."""
    cold.manager.patch("checks/shares/", double_percent=100)
    cold.first = cold.annotator.claim(3)
    for sentence in cold.first:
        cold.annotator.finish(sentence, lambda e, s=sentence: ODD if e is s["eojeols"][0] else None)
    return cold


def test_a_second_person_is_served_the_sentence_as_new_work(doubled):
    before = doubled.counts
    assert doubled.annotator.claim() == []
    served = doubled.manager.clear_queue()
    assert [s["text"] for s in served] == [s["text"] for s in doubled.first]
    assert [len(queued(s)) for s in served] == [len(s["eojeols"]) for s in served]
    assert doubled.counts == before
    assert doubled.manager.get("disputes/")["count"] == 3
    agreement = doubled.manager.get("checks/agreement/")
    assert (agreement["eojeols"], agreement["observed"]) == (7, 4 / 7)
    assert agreement["pairs"][0]["people"] == ["annotator", "manager"]


def test_nothing_shows_the_first_answer_to_the_second_person(doubled):
    second, origin = doubled.join("second"), doubled.first[0]
    eojeol = origin["eojeols"][0]
    (copy,) = second.claim()
    responses = [
        second.post(f"sentences/{origin['id']}/open/"),
        second.post(f"sentences/{copy['id']}/open/"),
        second.decide(eojeol),
        second.client.get(second.api + "search/", {"q": eojeol["surface"]}),
        second.client.get(second.api + "search/", {"q": "IC", "by": "analysis"}),
        *(
            second.client.get(f"{second.api}eojeols/{id}/{part}/")
            for id in (eojeol["id"], copy["eojeols"][0]["id"])
            for part in ("history", "precedents", "concordance")
        ),
    ]
    assert "엉뚱" not in json.dumps([copy, *(r.json() for r in responses)], ensure_ascii=False)
    assert doubled.annotator.post(f"sentences/{origin['id']}/open/").status_code == 200
    assert doubled.annotator.decide(copy["eojeols"][0]).status_code == 404
    doubled.assert_precedents_add_up()


def test_a_verdict_corrects_the_corpus_and_counts_against_the_loser(doubled):
    doubled.join("second").clear_queue()
    for dispute, verdict in zip(
        doubled.manager.get("disputes/")["results"], (ODD, ODDER, None), strict=True
    ):
        other = next(analysis for analysis in dispute["analyses"] if analysis != ODD)
        path = f"disputes/{dispute['id']}/adjudicate/"
        assert doubled.manager.post(path, analysis=verdict or other).status_code == 204
        assert doubled.manager.post(path, typed="또/MAG").status_code == 409
        stored = Check.objects.get(id=dispute["id"]).origin.morphemes
        assert list(map(list, stored)) == (verdict or other)
    scores = {p["username"]: p["overruled"]["wrong"] for p in doubled.manager.get("checks/people/")}
    assert scores == {"annotator": 2, "second": 2}
    assert not doubled.project.sentences.filter(concealed=True)
    doubled.assert_precedents_add_up()


def test_undo_on_a_copy_withdraws_the_dispute(doubled):
    eojeol = doubled.manager.claim()[0]["eojeols"][0]
    key = doubled.manager.decide(eojeol).json()["key"]
    assert doubled.manager.get("disputes/")["count"] == 1
    doubled.manager.post("review/undo/", decision=key)
    assert doubled.manager.get("disputes/")["count"] == 0
    assert doubled.manager.claim()[0]["eojeols"][0] == eojeol


def test_a_verdict_does_not_overwrite_a_later_decision(doubled):
    doubled.manager.clear_queue()
    eojeol = doubled.annotator.post(f"sentences/{doubled.first[0]['id']}/open/").json()["eojeols"][
        0
    ]
    doubled.annotator.decide(eojeol, ODDER)
    dispute = doubled.manager.get("disputes/")["results"][0]
    doubled.manager.post(f"disputes/{dispute['id']}/adjudicate/", typed="또/MAG")
    assert stored_analysis(eojeol) == (tuple(ODDER[0]),)


def test_hidden_gold_looks_ordinary_and_scores_blind_acceptance(small):
    small.manager.patch("checks/shares/", gold_percent=50)
    run_jobs()
    gold = Eojeol.objects.filter(sentence__document__kind="gold").order_by("id")
    before = list(gold.values_list("analysis", "state"))
    served = small.annotator.clear_queue()
    asked = Check.objects.filter(kind="gold", asked=True)
    hidden = [s for s in served if asked.filter(copy__sentence=s["id"])]
    assert hidden and len({s["text"] for s in hidden}) == len(hidden)
    assert {(s["document"] == "gold.txt", s["blind"]) for s in hidden} == {(False, False)}
    for check in asked:
        found = small.annotator.get("search/", q=check.origin.surface)["lines"]
        assert check.origin_id not in [line["eojeol"] for line in found]
    assert small.join("second").post(f"sentences/{hidden[0]['id']}/open/").status_code == 404

    wrong = sum(check.answer != check.origin.analysis for check in asked)
    (score,) = small.manager.get("checks/people/")
    assert (score["gold"]["wrong"], score["gold"]["checked"]) == (wrong, len(asked))
    assert (score["accepted_wrong_first"]["wrong"], score["accepted_wrong_first"]["estimate"]) == (
        wrong,
        1,
    )
    assert list(gold.values_list("analysis", "state")) == before
    small.assert_precedents_add_up()
