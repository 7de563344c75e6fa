"""Applying the rules in force to stored eojeols."""

from collections.abc import Collection
from functools import partial

from django.utils.translation import gettext as _

from annotator.corpus import Reason
from webapp import bulk
from webapp.corpus.loading import evidence_from
from webapp.corpus.models import ANNOTATED_KINDS, EVIDENCE_FIELDS, Eojeol, Pool, State
from webapp.corpus.tallies import recount, totals
from webapp.jobs.running import Run
from webapp.progress.burn_down import note_remaining
from webapp.projects.models import Project

POOL_REASONS: dict[int, int] = {
    Pool.COMPARISON: int(Reason.HELD_BACK),
    Pool.CALIBRATION: int(Reason.CALIBRATION),
}
_OUTSIDE_POOLS = ~sum(POOL_REASONS.values())
_BATCH_SENTENCES = 800
_QUEUED, _ACCEPTED = int(State.QUEUED), int(State.ACCEPTED)


def state_for(reasons: int) -> int:
    return _QUEUED if reasons else _ACCEPTED


def rejudge(project: Project, sentence_ids: Collection[int]) -> None:
    """Call with the project locked. Only eojeols that nobody has decided can move."""
    rules = project.rules
    undecided = Eojeol.objects.filter(
        sentence_id__in=sentence_ids, decision=None, state__in=[State.QUEUED, State.ACCEPTED]
    )
    rows, moved = [], set()
    for id, sentence_id, pool, before, *evidence in undecided.values_list(
        "id", "sentence", "sentence__pool", "reasons", *EVIDENCE_FIELDS
    ):
        standing = before & _OUTSIDE_POOLS | POOL_REASONS.get(pool, 0)
        after = int(rules.judge(evidence_from(*evidence), standing))
        if after != before:
            rows.append((state_for(after), after, id))
            if bool(after) != bool(before):
                moved.add(sentence_id)
    bulk.update(Eojeol, ("state", "reasons"), rows)
    recount(moved)


def apply_rules(run: Run) -> str:
    project = run.project
    # Hidden documents too, so that they are right if they come back.
    sentences = project.sentences.filter(document__ready=True, document__kind__in=ANNOTATED_KINDS)
    report = partial(run.progress, _("Applying the rules"), total=sentences.count())
    while not project.rules_applied:
        rules, done = project.rules, 0
        for ids in bulk.id_batches(sentences, _BATCH_SENTENCES):
            report(done)
            with project.locked():
                rejudge(project, ids)
            if project.rules != rules:
                break
            done += len(ids)
            bulk.let_others_write()
        with project.locked():
            project.rules_applied = project.rules == rules
            project.save(update_fields=["rules_applied"])
            note_remaining(project)
    return _("{count:,} eojeols are to review.").format(
        count=totals(project.documents.to_annotate()).queued
    )
