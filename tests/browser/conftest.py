import pytest

from benchmarks.browser import chromium, chromium_path, new_page


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page whose scripts must not fail."""
    page, errors = new_page(browser), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.context.close()
    assert errors == []
