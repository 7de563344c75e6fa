import re
import subprocess
import sys
from pathlib import Path

from tests.material import DEMO


def test_replay_runs_the_loop_and_accounts_for_every_eojeol(tmp_path):
    command = [Path(sys.executable).with_name("garyeo"), "replay", DEMO / "gold.txt"]
    report = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout

    def count(label):
        return int(re.search(rf"{label} +([\d,]+)", report)[1].replace(",", ""))

    assert count("Looked at") + count("Auto-accepted") == count("Eojeols")
    assert count("True final error") < count("Auto-accepted")
    assert "Models trained: 1." in report
    assert (tmp_path / "replay.png").read_bytes().startswith(b"\x89PNG")
