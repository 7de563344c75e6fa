from collections.abc import Iterable
from hashlib import blake2b

from annotator import corpus
from annotator.notation import format_analysis
from annotator.progress import batches
from webapp import bulk
from webapp.corpus.models import Analysis
from webapp.projects.models import Project


def intern(project: Project, analyses: Iterable[corpus.Analysis]) -> dict[corpus.Analysis, int]:
    """The id of each analysis, storing those that are new. Call with the project locked."""
    by_digest = {
        blake2b(format_analysis(analysis).encode(), digest_size=16).digest(): analysis
        for analysis in set(analyses)
    }
    ids = _find(project, by_digest)
    new = [digest for digest in by_digest if digest not in ids]
    rows = [(project.id, digest, format_analysis(by_digest[digest])) for digest in new]
    bulk.insert(Analysis, ("project", "digest", "notation"), rows)
    return {by_digest[digest]: id for digest, id in (ids | _find(project, new)).items()}


def _find(project: Project, digests: Iterable[bytes]) -> dict[bytes, int]:
    stored = Analysis.objects.filter(project=project).values_list("digest", "id")
    return {
        bytes(digest): id
        for batch in batches(digests, 900)
        for digest, id in stored.filter(digest__in=batch)
    }
