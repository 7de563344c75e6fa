"""Turning a zip into a document for each of its files."""

import hashlib
from tempfile import TemporaryFile

from django.core.files.base import File
from django.utils.translation import gettext as _

from annotator import formats
from webapp.corpus.documents import SETTINGS
from webapp.corpus.models import Document
from webapp.jobs.running import Run


def unpack(run: Run, archive: Document) -> None:
    """Rows come before their files, so a killed attempt leaves no file that nothing refers to."""
    if not archive.is_archive or archive.members.filter(checksum="").exists():
        with archive.file.open("rb") as file:
            contents = formats.Archive(file)
            if not archive.is_archive:
                _add_members(run, archive, contents.names)
            for member in archive.members.filter(checksum=""):
                index = int(str(member.file.name).rpartition("-")[2])
                run.progress(_("Unpacking"), index, len(contents.names))
                _store(member, contents, index)
    archive.file.delete(save=False)
    archive.save(update_fields=["file"])


def _add_members(run: Run, archive: Document, names: list[str]) -> None:
    shared = ("project_id", "kind", "created_by_id", *SETTINGS)
    inherited = {field: getattr(archive, field) for field in shared}
    with run.project.locked():
        run.confirm()
        Document.objects.bulk_create(
            Document(name=name, archive=archive, file=f"{archive.file.name}-{index}", **inherited)
            for index, name in enumerate(names)
        )
        archive.format = formats.ZIP
        archive.save(update_fields=["format"])


def _store(member: Document, contents: formats.Archive, index: int) -> None:
    checksum, path = hashlib.sha256(), str(member.file.name)
    with TemporaryFile() as file:
        for piece in contents.pieces(index):
            checksum.update(piece)
            file.write(piece)
        member.file.storage.delete(path)
        member.file.storage.save(path, File(file))
    member.checksum = checksum.hexdigest()
    member.save(update_fields=["checksum"])
