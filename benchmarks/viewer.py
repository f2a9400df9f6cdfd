"""Time the viewer and the chain editor on a long text, in Chromium. All times are CPU times.

python benchmarks/viewer.py BOOK.txt

The editor's add up the server's process and the page's thread.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from ctypes import CDLL, byref, c_int
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from crfcoref import Tagger
from crfcoref.formats import read, write

KEYS = {
    "least sure": ["n"],
    "runner-up": ["1"],
    "confirm": ["Enter"],
    "next mark": ["ArrowRight"],
    "along a chain": ["ArrowDown"],
    "resize": ["Shift+ArrowRight"],
    "move, by name": ["m", "a", "Enter"],
    "merge": ["g", "Enter"],
    "split": ["s"],
    "undo": ["u"],
}
ROUNDS = 5


class Clock:
    def __init__(self, page: Page, process: int | None = None) -> None:
        self._page, self._tools = page, page.context.new_cdp_session(page)
        self._tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        self._server, self._before = c_int(), 0.0
        if process:
            CDLL(None).clock_getcpuclockid(process, byref(self._server))

    def lap(self) -> float:
        """Wait until the page is drawn, and return the seconds that were used since the last call."""
        self._page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        metrics = self._tools.send("Performance.getMetrics")["metrics"]
        used = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
        used += time.clock_gettime(self._server.value) if self._server.value else 0
        lap, self._before = used - self._before, used
        return lap


def time_viewer(page: Page, path: Path) -> None:
    clock = Clock(page)
    page.goto(path.as_uri(), timeout=0)
    print(f"viewer: {path.stat().st_size / 1e6:.1f} MB, opened in {clock.lap():.2f} s")
    page.keyboard.press("n")
    lighting = clock.lap()
    page.keyboard.press("n")
    print(f"its largest chain lit in {lighting:.2f} s, at {page.inner_text('output')} in {clock.lap():.2f} s")


def time_editor(page: Page, path: Path) -> None:
    def lap() -> float:
        page.wait_for_function("() => document.body.ariaBusy === 'false'")
        return clock.lap()

    def press(key: str) -> float:
        page.keyboard.press(key)
        return lap()

    command = [sys.executable, "-m", "crfcoref", "review", "--no-browser", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            clock = Clock(page, server.pid)
            page.goto(server.stdout.readline())
            print(f"editor: opened in {lap():.2f} s")
            rounds = [[max(map(press, keys)) for keys in KEYS.values()] for _ in range(ROUNDS)]
            for name, seconds in zip(KEYS, zip(*rounds, strict=True), strict=True):
                print(f"{name}: {median(seconds):.3f} s, at most {max(seconds):.3f} s")
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        documents = list(Tagger.load().pipe(read(sys.argv[1])))
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for name, measure in (("book.html", time_viewer), ("book.jsonl", time_editor)):
            write(documents, Path(folder, name))
            measure(browser.new_page(), Path(folder, name))


if __name__ == "__main__":
    main()
