import logging
import os
import re
import shutil
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from crfcoref import Document, Tagger
from crfcoref.cli import main
from crfcoref.document import Chain, Mention
from crfcoref.formats import write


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


_MARKED = re.compile(r"\[([^|\]]+)\|(\w*)(?:\|([^\]]+))?\]")


def _annotated(*texts, first=1):
    documents = []
    for number, marked in enumerate(texts, first):
        text, chains, done = "", [], 0
        for match in _MARKED.finditer(marked):
            text += marked[done : match.start()]
            mention = Mention(len(text), len(text) + len(match[1]), match[1], kind="name")
            chains.append(Chain([mention], match[1], type=match[2] or None, entity=match[3]))
            text, done = text + match[1], match.end()
        documents.append(Document(text + marked[done:], f"d{number}", chains=chains))
    return documents


@pytest.fixture(scope="session")
def annotated():
    """Makes documents of texts in which each reference is marked [name|type] or [name|type|entity]."""
    return _annotated


@pytest.fixture(scope="session")
def grouped():
    """Gives each entity's references as one string, such as "d1:Ann Lee d2:Lee"."""

    def of(documents):
        entities = {}
        for document in documents:
            for chain in filter(lambda chain: chain.entity, document.chains):
                entities.setdefault(chain.entity, []).append(f"{document.id}:{chain.mentions[0].text}")
        return sorted(" ".join(references) for references in entities.values())

    return of


@pytest.fixture
def linked(tmp_path):
    """A linked file with two mistakes: two Ann Lees are one entity, and Lisbon and Lisboa are two."""
    documents = _annotated(
        "[Ann Lee|person|ann] conducted the orchestra in [Lisbon|place|lisbon].",
        "🎻 The violins followed [Ann Lee|person|ann] on tour to [Lisboa|place|lisboa].",
        "[Ann Lee|person|ann] scored twice for [Riverside United|organization|united].",
    )
    write(documents, tmp_path / "linked.jsonl")
    return tmp_path / "linked.jsonl"
