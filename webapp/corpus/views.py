from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from webapp.corpus import documents
from webapp.corpus.forms import UploadForm
from webapp.corpus.loading import load_for_reading
from webapp.forms import cleaned
from webapp.jobs.views import job_panel
from webapp.projects.access import project_page, project_view
from webapp.projects.models import Membership, Role


@project_view(Role.MANAGER, on_error="documents")
def document_list(request: HttpRequest, member: Membership) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        documents.upload(project, member.user, **cleaned(UploadForm(request.POST, request.FILES)))
        return redirect("documents", project.id)
    imported = Paginator(project.documents.filter(ready=True).order_by("-id"), 50)
    return project_page(
        request,
        member,
        "corpus/documents.html",
        form=UploadForm(),
        page=imported.get_page(request.GET.get("page")),
        stalled=documents.stalled(project),
        **job_panel(project),
    )


@project_view(Role.MANAGER)
def document_detail(request: HttpRequest, member: Membership, document_id: int) -> HttpResponse:
    document = get_object_or_404(member.project.documents, id=document_id, ready=True)
    ids = document.sentences.in_order().values_list("id", flat=True)
    page = Paginator(ids, 30).get_page(request.GET.get("page"))
    sentences = load_for_reading(list(page))
    return project_page(
        request, member, "corpus/document.html", document=document, page=page, sentences=sentences
    )


@require_POST
@project_view(Role.MANAGER, on_error="documents")
def change_document(request: HttpRequest, member: Membership, document_id: int) -> HttpResponse:
    document = get_object_or_404(member.project.documents, id=document_id)
    match request.POST.get("action"):
        case "import" | "skip" as action:
            documents.start_import(document, member.user, skip_bad_sentences=action == "skip")
        case "discard":
            documents.discard(document)
        case "remove" | "restore" as action:
            documents.set_hidden(document, action == "remove")
    return redirect("documents", member.project_id)
