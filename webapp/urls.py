from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, reverse_lazy
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from webapp.accounts import views as accounts
from webapp.corpus import views as corpus
from webapp.corpus.api import Documents
from webapp.demo import views as demo
from webapp.exports import views as exports
from webapp.exports.api import Exports
from webapp.jobs import views as jobs
from webapp.jobs.api import Jobs
from webapp.learning import views as learning
from webapp.learning.api import Models
from webapp.precedents import views as precedents
from webapp.precedents.api import Guidelines, Search
from webapp.projects import views as projects
from webapp.projects.api import Invitations, Members, Projects
from webapp.quality import views as quality
from webapp.quality.api import Rules, Status
from webapp.questions import views as questions
from webapp.questions.api import Questions
from webapp.review import views as review
from webapp.review.api import Eojeols, Review, Sentences

router = SimpleRouter(use_regex_path=False)
router.register("projects", Projects, "api-projects")
for prefix, viewset in (
    ("", Status),
    ("", Rules),
    ("", Search),
    ("/documents", Documents),
    ("/eojeols", Eojeols),
    ("/exports", Exports),
    ("/guidelines", Guidelines),
    ("/invitations", Invitations),
    ("/jobs", Jobs),
    ("/members", Members),
    ("/models", Models),
    ("/questions", Questions),
    ("/review", Review),
    ("/sentences", Sentences),
):
    router.register(
        f"projects/<int:project_id>{prefix}", viewset, f"api-{viewset.__name__.lower()}"
    )

project_pages = [
    path("", projects.overview, name="overview"),
    path("review/", review.review, name="review"),
    path("search/", precedents.search_page, name="search"),
    path("guidelines/", precedents.guidelines, name="guidelines"),
    path("guidelines/change/", precedents.change_guideline, name="change-guideline"),
    path("questions/", questions.questions, name="questions"),
    path("questions/<int:question_id>/", questions.answer, name="answer"),
    path("documents/", corpus.document_list, name="documents"),
    path("documents/<int:document_id>/", corpus.document_detail, name="document"),
    path("documents/<int:document_id>/change/", corpus.change_document, name="change-document"),
    path("quality/", quality.quality, name="quality"),
    path("models/", learning.model_list, name="models"),
    path("exports/", exports.export_list, name="exports"),
    path("exports/<int:export_id>/", exports.download, name="download"),
    path("team/", projects.team_page, name="team"),
    path("team/<int:member_id>/", projects.change_member, name="change-member"),
    path("settings/", projects.project_settings, name="settings"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="cancel-job"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="retry-job"),
]

urlpatterns = [
    path("", projects.projects, name="projects"),
    path("demo/", demo.demo, name="demo"),
    path("projects/<int:project_id>/", include(project_pages)),
    path("join/<slug:token>/", projects.join, name="join"),
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("language/", login_not_required(set_language), name="language"),
    path("catalog.js", JavaScriptCatalog.as_view(), name="catalog"),
    path("account/", accounts.account, name="account"),
    path(
        "account/password/",
        auth.PasswordChangeView.as_view(
            template_name="accounts/password.html", success_url=reverse_lazy("account")
        ),
        name="password",
    ),
    path("api/", include(router.urls)),
    path("api/demo/", demo.demo_api, name="api-demo"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
]
