"""The tutorial's commands, as they stand on its page."""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "tutorial.md"


def test_the_added_features_raise_the_score(tmp_path):
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", PAGE.read_text("utf-8")))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    first, second = map(float, re.findall(r"(?m)^antecedent +([\d.]+)$", done.stdout))
    assert second > first
    assert done.stdout.index('"the deck" at 31') < done.stdout.index('" at 17')
    assert (tmp_path / "runs" / "groups" / "results.png").exists()
