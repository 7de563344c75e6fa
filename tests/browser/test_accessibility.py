import pytest
from playwright.sync_api import expect

from tests.browser.bench import assert_accessible

pytestmark = [pytest.mark.browser, pytest.mark.workbench]

PAGES = [
    "",
    "search/?q=나는",
    "guidelines/",
    "questions/",
    "documents/",
    "quality/",
    "models/",
    "exports/",
    "team/",
    "settings/",
]
# Keys that lead to each state of the review screen, and what shows that it has been reached.
STATES = {
    "candidates": ([], "#precedents h3"),
    "editor": (["KeyE", "Tab"], "#suggestions"),
    "retag": (["KeyT"], "#work"),
    "concordance": (["KeyC"], "#lines li"),
    "flag": (["KeyF"], "#flag"),
    "text": (["KeyW"], "#text"),
    "history": (["KeyH"], "#history li b"),
    "recent": (["KeyR"], "#recent li button"),
    "help": (["Shift+Slash"], "#help"),
}


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("ko", "dark")])
def test_no_serious_violation_and_no_console_error(bench, language, theme):
    page, errors = bench.start("\n".join(f"나는 나는 새 {n}마리를 보았다." for n in range(12))), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.emulate_media(color_scheme=theme)

    bench.press("Enter")
    bench.stored()
    if language == "ko":
        page.get_by_role("button", name="한국어").click()
    expect(page.locator("#saving")).to_have_text({"en": "Saved", "ko": "저장됨"}[language])
    for keys, sign in STATES.values():
        page.wait_for_selector("#work")
        bench.press(*keys)
        page.wait_for_selector(sign)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollHeight") <= 720
        bench.press("Escape")
    for path in PAGES:
        bench.project.open(path)
        assert_accessible(page)
    assert errors == []
