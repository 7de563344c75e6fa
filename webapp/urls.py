from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, reverse_lazy
from django.views.i18n import JavaScriptCatalog, set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from webapp.accounts import views as accounts
from webapp.demo import views as demo
from webapp.project_urls import project_pages, router
from webapp.projects import views as projects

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
