"""Measure the shipped models, and write the tables into the README and the manual.

A table stands after a comment that names its script and arguments: <!-- benchmarks/accuracy.py english -->
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from timing import ONE_THREAD

ROOT = Path(__file__).resolve().parents[1]
KEPT = ROOT / "runs" / "figures"
TABLE = re.compile(r"^(<!-- (benchmarks/.+) -->\n)(?:\|.*\n)*", re.MULTILINE)


def measured(command: str) -> str:
    print(command, file=sys.stderr, flush=True)
    environment = os.environ | ONE_THREAD | {"CRFCOREF_FIGURES": str(KEPT)}
    return subprocess.check_output(
        [sys.executable, *shlex.split(command)], cwd=ROOT, env=environment, encoding="utf-8"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD", help="only the tables whose commands hold one")
    parser.add_argument(
        "--resume", action="store_true", help="reuse the last run's scores of the same models"
    )
    options = parser.parse_args()
    if not options.resume:
        shutil.rmtree(KEPT, ignore_errors=True)
    KEPT.mkdir(parents=True, exist_ok=True)
    for page in [*sorted(ROOT.glob("docs/*.md")), ROOT / "README.md"]:
        for comment, command in TABLE.findall(page.read_text("utf-8")):
            if any(word in command for word in options.words or [""]):
                rows, text = measured(command), page.read_text("utf-8")
                old = next(found for found in TABLE.finditer(text) if found[1] == comment)
                page.write_text(text[: old.end(1)] + rows + text[old.end() :], "utf-8")


if __name__ == "__main__":
    main()
