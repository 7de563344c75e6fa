import os
from pathlib import Path
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import connection

from tests.webapp.team import run_jobs

SECRET = "뷁뷁뷁"


def traces():
    """The tables that still hold the word."""
    return [model for model in apps.get_models() if SECRET in str(list(model.objects.values()))]


@pytest.fixture
def used(small):
    """A document that is corrected, flagged, annotated twice, learned, released and audited."""
    small.manager.patch("checks/shares/", double_percent=100)
    small.upload(f"{SECRET}이 온다. {SECRET}오타 비가 온다.", name="licensed.txt")
    small.document = small.project.documents.last()
    sentence = small.document.sentences.last()
    small.annotator.post(
        f"sentences/{sentence.id}/text/",
        key=uuid4(),
        before=[sentence.text],
        after=[f"{SECRET} 비가 온다."],
    )
    run_jobs()
    eojeol = sentence.eojeols.first()
    small.annotator.post("review/flag/", key=uuid4(), eojeol=eojeol.id, comment=SECRET)
    for id in (
        small.project.sentences.first().id,
        *small.document.sentences.values_list("id", flat=True),
    ):
        opened = small.annotator.post(f"sentences/{id}/open/").json()
        small.annotator.finish(
            opened, lambda e: [[e["surface"], "NNP"]] if SECRET in e["surface"] else None
        )
    for copy in small.manager.claim(3):
        small.manager.finish(copy)
    small.done(small.manager.post("models/"))
    small.done(small.manager.post("releases/"))
    small.done(small.manager.post(f"releases/{small.project.releases.get().id}/audits/", size=8))
    small.export()
    small.path = f"documents/{small.document.id}/"
    return small


@pytest.mark.parametrize("with_holders", [False, True])
def test_erasure_leaves_no_trace_and_spares_the_rest(
    used, with_holders, django_capture_on_commit_callbacks
):
    holders = {"releases": [1], "models": [2], "copies_elsewhere": 0, "exports": 1}
    assert used.manager.get(used.path + "holders/") == holders
    assert used.manager.post(used.path + "erase/", name="a.txt").status_code == 400
    others = used.project.decisions.exclude(eojeol__sentence__document=None)
    kept = set(others.exclude(eojeol__sentence__document=used.document))
    assert traces()
    stray = Path(used.document.file.path + ".partial")
    stray.touch()
    for path in stray.parents[1].glob("*/*"):
        os.utime(path, (0, 0))

    with django_capture_on_commit_callbacks(execute=True):
        used.done(
            used.manager.post(used.path + "erase/", name="licensed.txt", with_holders=with_holders)
        )
    connection.check_constraints()
    assert traces() == [] and set(others) == kept
    assert not used.document.file.storage.exists(used.document.file.name)
    assert not used.project.exports.exists() and not stray.exists()
    assert all(Path(other.file.path).exists() for other in used.project.documents.all())
    assert used.project.releases.get().withdrawn == with_holders
    assert bool(used.project.models.get(number=2).file) != with_holders
    assert used.status["stage"] == "trained" and used.counts["decided"]
    assert all(decision.analysis.notation for decision in used.project.decisions.all())
    used.assert_precedents_add_up()
