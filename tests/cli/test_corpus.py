import json
import subprocess
from pathlib import Path

import pytest

CONLL = "#begin document (a)\na 0 0 Al (0)\na 0 1 hurt -\na 0 2 himself (0)\n#end document\n"


@pytest.fixture
def corpus(run, tmp_path, monkeypatch):
    """Run `corpus` commands on a manifest of one local repository, pinned to the first of two commits."""

    def git(*arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        return subprocess.check_output(["git", "-C", "origin", *identity, *arguments], text=True).strip()

    Path("origin/data").mkdir(parents=True)
    Path("origin/unwanted.txt").write_text("x")
    git("init", "--quiet")
    for content in (CONLL, "a later version"):
        Path("origin/data/a.conll").write_text(content)
        git("add", ".")
        git("commit", "--quiet", "--message", "Add data")
    entry = {"folder": "en/tiny", "holds": "a chain", "source": str(tmp_path / "origin"), "licence": "CC0"}
    entry |= {"commit": git("rev-parse", "--short", "HEAD~"), "paths": {"data": "conll"}, "data": "conll"}
    Path("manifest.json").write_text(json.dumps({"tiny": entry, "lost": entry | {"commit": "0000000"}}))
    monkeypatch.setenv("CRFCOREF_CORPORA", str(tmp_path / "corpora"))
    return lambda *arguments: run("corpus", *arguments, "--manifest", "manifest.json")


def test_fetch_takes_the_listed_paths_at_the_pinned_commit(corpus):
    assert "CC0" in corpus("fetch", "tiny").err
    assert {file.as_posix(): file.read_text() for file in Path("corpora").rglob("*") if file.is_file()} == {
        "corpora/en/tiny/conll/a.conll": CONLL
    }
    assert "en/tiny (here)" in corpus("list").out
    counts = json.loads(corpus("stats", "tiny", "--json").out)
    assert [counts[name] for name in ("documents", "tokens", "chains", "mentions")] == [1, 3, 1, 2]


def test_nothing_is_fetched_unasked(corpus):
    assert "not fetched" in corpus("list").out
    assert "crfcoref corpus fetch tiny" in corpus("stats", "tiny").err
    assert not Path("corpora").exists()


def test_a_failed_fetch_leaves_nothing(corpus):
    result = corpus("fetch", "lost")
    assert (result.status, list(Path("corpora/en").iterdir())) == (1, [])
    assert "could not fetch" in result.err


def test_the_shipped_manifest_lists_sources_and_licences(run):
    out = run("corpus", "list").out
    assert "dbamman/litbank at 3e50db0" in out
    assert "licence: CC BY 4.0" in out
