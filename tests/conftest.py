import logging
import os
import shutil
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from crfcoref import Tagger
from crfcoref.cli import main


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora. A test that needs it is skipped without it."""
    if not (folder := os.environ.get("CRFCOREF_CORPORA")):
        pytest.skip("CRFCOREF_CORPORA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def tagger():
    return Tagger.load("en")


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["crfcoref", *map(str, arguments)])
        monkeypatch.setattr(logging.getLogger("crfcoref"), "handlers", [])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run_command


@pytest.fixture(scope="module")
def browser():
    """Chromium from PATH. Playwright holds the thread's event loop, so it ends with the module."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A new tab. An error in a script fails the test."""
    errors = []
    with browser.new_page(viewport={"width": 1100, "height": 700}) as tab:
        tab.on("pageerror", errors.append)
        yield tab
    assert not errors
