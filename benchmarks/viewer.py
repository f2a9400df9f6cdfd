"""Time the page of a long text in Chromium, by the CPU time of the page's thread.

python benchmarks/viewer.py BOOK.txt
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from crfcoref import Tagger
from crfcoref.formats import read, write


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder, "book.html")
        write(Tagger.load().pipe(read(sys.argv[1])), path)
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def seconds_until_drawn() -> float:
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        page.goto(path.as_uri(), timeout=0)
        opening = seconds_until_drawn()
        print(f"{path.stat().st_size / 1e6:.1f} MB, opened in {opening:.2f} s")
        page.evaluate("document.querySelector('nav button').focus()")
        lighting = seconds_until_drawn() - opening
        print(f"the largest chain, {page.locator('span.cc-lit').count():,} mentions, lit in {lighting:.2f} s")


if __name__ == "__main__":
    main()
