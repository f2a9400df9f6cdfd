from pathlib import Path

import pytest

from crfcoref import Tagger


@pytest.fixture
def put(run, monkeypatch, tagger):
    """Make files for commands, which all share one loaded model."""
    monkeypatch.setattr(Tagger, "load", lambda *_, **__: tagger)

    def put_files(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return put_files
