import re

import pytest
from django.core.management import call_command
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from webapp.accounts.models import User
from webapp.project_urls import project_pages
from webapp.projects.team import first_account_path

ACCOUNT = {"username": "new", "password1": "a long phrase", "password2": "a long phrase"}
ANNOTATORS_PAGES = {"overview", "review", "search", "guidelines", "questions"}
ANNOTATORS_ROUTES = re.compile(
    r"\w+ (review|status|search|sentences|eojeols)/.*|get (guidelines/|questions/)?"
)


def project_operations(project):
    for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items():
        if "{project_id}" in path:
            url = re.sub(r"\{\w+\}", "1", path.replace("{project_id}", str(project.id)))
            yield from ((method, url) for method in methods)


def test_every_api_route_of_a_project_is_closed_to_others(cold):
    for method, url in project_operations(cold.project):
        assert getattr(Client(), method)(url).status_code == 401, url
        assert getattr(cold.outsider.client, method)(url).status_code == 404, url
        is_open = ANNOTATORS_ROUTES.fullmatch(f"{method} {url.removeprefix(cold.manager.api)}")
        assert (getattr(cold.annotator.client, method)(url).status_code != 403) == bool(is_open), (
            url
        )


@pytest.mark.parametrize("page", project_pages, ids=lambda page: page.name)
def test_every_page_of_a_project_is_closed_to_others(cold, page):
    url = cold.manager.pages + re.sub("<.*?>", "1", str(page.pattern))
    assert Client().post(url).url.startswith("/login/")
    assert cold.outsider.client.post(url).status_code == 404
    assert (cold.annotator.client.post(url).status_code != 403) == (page.name in ANNOTATORS_PAGES)


def test_one_project_cannot_reach_the_work_of_another(cold):
    eojeol = cold.annotator.claim()[0]["eojeols"][0]
    other = cold.manager.client.post("/api/projects/", {"name": "Other"}).json()
    cold.manager.api = f"/api/projects/{other['id']}/"
    assert cold.manager.decide(eojeol).status_code == 404
    assert cold.manager.get("documents/")["results"] == []


def test_the_first_link_works_once_and_only_while_there_is_no_account(db):
    stale, link = first_account_path(), first_account_path()
    assert Client().post(stale, ACCOUNT).status_code == 404
    assert Client().post(link, ACCOUNT).status_code == 302
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert (User.objects.get().is_superuser, first_account_path()) == (True, None)


def test_an_invitation_makes_one_member_who_can_be_deactivated(team):
    link, client = team.manager.post("invitations/", role="annotator").json()["link"], Client()
    client.post(link, ACCOUNT)
    assert client.get(team.manager.pages).status_code == 200
    assert client.post("/api/projects/", {"name": "Mine"}).status_code == 403
    member = team.manager.get("members/")["results"][-1]
    team.manager.patch(f"members/{member['id']}/", active=False)
    assert client.get(team.manager.pages).status_code == 404


def test_the_last_manager_stays(team):
    path = f"members/{team.manager.get('members/')['results'][0]['id']}/"
    assert team.manager.patch(path, role="annotator").status_code == 400
    assert team.manager.get("members/")["results"][0]["role"] == "manager"


def test_an_api_key_works_until_it_is_revoked(team):
    key = team.manager.client.post("/account/").context["new_token"].key
    program = Client(headers={"Authorization": f"Token {key}"})
    assert program.get(team.manager.api).status_code == 200
    team.manager.client.post("/account/", {"revoke": ""})
    assert program.get(team.manager.api).status_code == 401


def test_users_text_stays_text(team):
    team.manager.patch("", name="<script>이름")
    team.upload("<script>를 =SUM(A1)에 넣었다.", name="<script>.txt")
    document = team.project.documents.get()
    for path in ("", "documents/", f"documents/{document.id}/", "review/", "settings/"):
        assert "<script>" not in team.manager.page(path)


def test_the_schema_is_valid_and_the_migrations_are_complete(db, capsys):
    call_command("spectacular", "--validate", "--fail-on-warn")
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out
