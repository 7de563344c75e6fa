"""The export job."""

from collections.abc import Iterator
from tempfile import TemporaryFile

from django.core.files.base import File
from django.http import FileResponse
from django.utils.translation import gettext as _

from annotator import corpus, formats
from annotator.errors import GaryeoError
from annotator.progress import in_steps
from webapp.accounts.models import User
from webapp.corpus.loading import load_sentences
from webapp.exports.models import Export
from webapp.jobs.lifecycle import enqueue
from webapp.jobs.models import Job
from webapp.jobs.running import Run
from webapp.projects.models import Project
from webapp.quality.judging import apply_rules
from webapp.quality.status import project_status


def start_export(
    project: Project,
    user: User,
    format: str = "sejong",
    include_gold: bool = False,
    include_unfinished: bool = False,
) -> Job:
    if include_unfinished and format != "jsonl":
        raise GaryeoError(_("Only jsonl can mark an eojeol as pending, so only it can hold them."))
    options = {"include_gold": include_gold, "include_unfinished": include_unfinished}
    return enqueue(project, Job.Kind.EXPORT, user, format, format=format, **options)


def download(export: Export) -> FileResponse:
    return FileResponse(
        export.file.open("rb"),
        as_attachment=True,
        filename=export.filename,
        content_type="application/octet-stream",
    )


def write_export(run: Run, format: str, include_gold: bool, include_unfinished: bool) -> str:
    project = run.project
    if earlier_attempt := project.exports.filter(job=run.job).first():
        return earlier_attempt.summary
    # Otherwise the file could hold eojeols that only a replaced threshold accepts.
    apply_rules(run)
    before = project_status(project)
    export = Export(project=project, job=run.job, format=format)
    sentences = _sentences(run, export, include_gold, include_unfinished)
    with TemporaryFile() as file:
        file.writelines(formats.write(sentences, format, export.stem, project.name))
        if not export.sentences:
            raise GaryeoError(_("No sentence is finished yet, so there is nothing to export."))
        export.file.save(export.filename, File(file), save=False)
    with project.locked():
        after = project_status(project)
        is_steady = (before.verified, before.rules) == (after.verified, after.rules)
        # A bound on the whole corpus says nothing about the part that happens to be finished.
        is_covered = after.verified and is_steady and not export.left_out
        export.summary = _summary(export, after.statement if is_covered else "")
        export.save()
    return export.summary


def _sentences(
    run: Run, export: Export, include_gold: bool, include_unfinished: bool
) -> Iterator[corpus.Sentence]:
    stored = (
        run.project.sentences.visible() if include_gold else run.project.sentences.to_annotate()
    )
    ids = list(stored.in_order().values_list("id", flat=True))
    rules = run.project.rules
    for step in in_steps(ids, 500, _("Exporting"), run.progress):
        # The states come from the same query as the analyses, so they cannot have moved apart.
        for sentence in load_sentences(step, with_candidates=export.format == "jsonl"):
            is_pending = any(eojeol.review for eojeol in sentence.eojeols)
            if not all(eojeol.candidates for eojeol in sentence.eojeols) or (
                is_pending and not include_unfinished
            ):
                export.left_out += 1
                continue
            export.sentences += 1
            export.eojeols += len(sentence.eojeols)
            for eojeol in sentence.eojeols:
                export.auto_accepted += not (eojeol.checked or eojeol.review)
                eojeol.candidates = rules.offer(eojeol.candidates)
            yield sentence


def _summary(export: Export, guarantee: str) -> str:
    text = _(
        "{sentences:,} sentences, {eojeols:,} eojeols. Unfinished sentences left out: {left_out:,}."
    ).format(sentences=export.sentences, eojeols=export.eojeols, left_out=export.left_out)
    if export.auto_accepted:
        accepted = _("Auto-accepted eojeols: {count:,}.").format(count=export.auto_accepted)
        text = " ".join([text, accepted, guarantee or _("They are unverified.")])
    return text
