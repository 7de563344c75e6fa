from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.translation import gettext as _

from webapp.projects.access import project_page, project_view
from webapp.projects.models import Membership, Role
from webapp.review.screen import REASON_TEXTS


@project_view(Role.ANNOTATOR)
def review(request: HttpRequest, member: Membership) -> HttpResponse:
    project = member.project
    # Sets the cookie that the screen's requests read their token from.
    get_token(request)
    config = {
        "api": reverse("api-projects-detail", args=[project.id]) + "review/",
        # The creation time tells this project from one with the same id in another database.
        "storageKey": f"garyeo:{project.id}:{project.created.timestamp()}:{member.user_id}:",
        "tags": project.conventions.tagset.tags,
        "reasons": {reason.names[0]: str(text) for reason, text in REASON_TEXTS.items()},
        "texts": {
            "saved": _("Saved"),
            "saving": _("Saving…"),
            "offline": _("Offline. Your decisions are kept and will be sent."),
            "signed-out": _("Signed out. Sign in again in another tab; your decisions are kept."),
            "refused": _("Not saved:"),
            "unreachable": _("The server cannot be reached. Try again."),
            "precedents": _("chosen before:"),
            "accepted": _("Auto-accepted. You can still correct it."),
            "decided": _("Decided. You can change it."),
            "loading": _("Loading…"),
        },
    }
    return project_page(request, member, "review/screen.html", config=config)
