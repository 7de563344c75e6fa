import gettext
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.webapp.team import run_jobs

ROOT = Path(__file__).parents[2]
CATALOGS = Path("webapp/locale/ko/LC_MESSAGES")


def compiled(path):
    with path.open("rb") as file:
        return {k: v for k, v in gettext.GNUTranslations(file)._catalog.items() if k}


@pytest.mark.parametrize("domain", ["django", "djangojs"])
def test_every_message_is_translated_and_compiled(domain, tmp_path):
    if not shutil.which("xgettext"):
        pytest.skip("GNU gettext is not installed")
    for folder in ("annotator", "webapp", "workers", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    extract = [sys.executable, "-m", "django", "makemessages", "-l", "ko", "-d", domain]
    subprocess.run([*extract, "--settings", "webapp.settings"], cwd=tmp_path, check=True)
    check = ["msgfmt", "--check-format", "--statistics", CATALOGS / f"{domain}.po"]
    report = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert len(re.findall(r"\d+", report)) == 1, report
    assert compiled(tmp_path / "messages.mo") == compiled(ROOT / CATALOGS / f"{domain}.mo")


def test_pages_jobs_and_the_language_core_speak_korean(team):
    team.manager.client.post("/language/", {"language": "ko"})
    team.send("")
    run_jobs()
    assert "파일이 비어 있어" in team.manager.page("documents/")
    refusal = team.manager.post("review/parse/", text="가/XYZ", surface="가").json()["detail"]
    assert "없는 태그입니다" in refusal
    assert "Overview" in team.annotator.page("")
