import logging
import signal
import sys
from types import SimpleNamespace

import pytest

from crfcoref.cli import main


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
