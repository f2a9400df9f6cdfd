"""The tutorial's commands, as they stand on its page."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from crfcoref.formats import read
from crfcoref.review.opening import Reviewed
from crfcoref.training.corpora import bundled

LOOP, FEATURE = (
    (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text("utf-8").split("## Add a feature")
)


def _script(part):
    return "".join(re.findall(r"(?s)```sh\n(.*?)```", part))


def _run(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def _correct(path):
    """Make the editor's requests that turn the tagged chains into the sample's own."""
    editor = Reviewed([path]).open()
    for tagged, right in zip(read(path), read(bundled("corpora/sample") / "train.jsonl"), strict=True):
        here = {"document": tagged.id}
        for span in {(m.start, m.end) for chain in tagged.chains for m in chain.mentions}:
            editor.remove(here | {"span": list(span)})
        for first, *others in (chain.mentions for chain in right.chains):
            for other in others:
                editor.move(here | {"span": [other.start, other.end], "target": [first.start, first.end]})
        editor.done(here)


def test_correcting_and_training_raises_a_score(tmp_path):
    tagging, training = _script(LOOP).split("crfcoref review tagged.jsonl\n")
    _run(tagging, tmp_path)
    _correct(tmp_path / "tagged.jsonl")
    done = _run(tagging.splitlines(keepends=True)[0] + training, tmp_path)
    (line,) = re.findall("coref, from the base to the new model.*", done.stderr)
    assert any(float(after) > float(before) for before, after in re.findall(r"([\d.]+) to ([\d.]+)", line))


def test_the_added_features_raise_the_score(tmp_path):
    done = _run(_script(FEATURE), tmp_path)
    first, second = map(float, re.findall(r"(?m)^antecedent +([\d.]+)$", done.stdout))
    assert second > first
    assert done.stdout.index('"the deck" at 31') < done.stdout.index('" at 17')
    assert (tmp_path / "runs" / "groups" / "results.png").exists() == bool(find_spec("matplotlib"))
