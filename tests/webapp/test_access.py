import re

import pytest
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from webapp.project_urls import project_pages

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
