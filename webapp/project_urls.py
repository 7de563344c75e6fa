"""The pages and API routes of a project."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from webapp.corpus import urls as corpus_urls
from webapp.corpus.api import Documents
from webapp.exports import urls as export_urls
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
    *corpus_urls.pages,
    path("quality/", quality.quality, name="quality"),
    path("models/", learning.model_list, name="models"),
    *export_urls.pages,
    path("team/", projects.team_page, name="team"),
    path("team/<int:member_id>/", projects.change_member, name="change-member"),
    path("settings/", projects.project_settings, name="settings"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="cancel-job"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="retry-job"),
]
