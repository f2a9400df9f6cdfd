import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from crfcoref import CrfcorefError
from crfcoref.formats.reading import sources
from crfcoref.jobs import batches, progress
from crfcoref.jobs.workers import Workers
from crfcoref.pipeline import Pipeline
from crfcoref.workload import WORKLOAD


def line(number, text="Mara sold her bike because she was poor."):
    return json.dumps({"id": f"d{number}", "text": text}) + "\n"


def ids(text):
    return [json.loads(record)["id"] for record in text.splitlines()]


@pytest.fixture
def tagged(run, monkeypatch):
    """A corpus of six in batches of two. Lists the ids that are tagged, and stops at those in `stop_at`."""

    class Tagged(list):
        stop_at = ()

    def spy(pipeline, documents, options, run=Pipeline.run):
        if documents[0].id in seen.stop_at:
            raise KeyboardInterrupt
        seen.extend(document.id for document in documents)
        return run(pipeline, documents, options)

    seen = Tagged()
    monkeypatch.setattr(Pipeline, "run", spy)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 100)
    Path("a.jsonl").write_text("".join(map(line, range(6))))
    return seen


def interrupt(run, tagged, *arguments):
    tagged.stop_at = ("d4",)
    assert run("tag", "a.jsonl", "--resume", *arguments).status == 130
    tagged.stop_at = ()
    tagged.clear()


def test_a_bad_document_is_reported_by_id_and_the_others_are_kept(run):
    Path("a.jsonl").write_text(line(0) + line(1, None) + "{broken\n" + line(3))
    result = run("tag", "a.jsonl", "-o", "out.jsonl")
    assert (result.status, ids(Path("out.jsonl").read_text())) == (3, ["d0", "d3"])
    assert 'error: a.jsonl:2: "text" should be a string, not null [document "d1"]' in result.err
    assert "error: a.jsonl:3: not valid JSON" in result.err


@pytest.mark.parametrize("output", ["out.jsonl", "out.html"])
def test_a_resumed_run_tags_only_the_rest_and_gives_the_same_file(run, tagged, output):
    run("tag", "a.jsonl", "-o", f"whole-{output}")
    interrupt(run, tagged, "-o", output)
    assert not Path(output).exists()
    assert (run("tag", "a.jsonl", "-o", output, "--resume").status, tagged) == (0, ["d4", "d5"])
    assert Path(output).read_bytes() == Path(f"whole-{output}").read_bytes()
    assert not list(Path().glob(".*"))


def test_resuming_does_again_what_changed_in_the_input(run, tagged):
    interrupt(run, tagged, "-o", "out.jsonl")
    Path("a.jsonl").write_text(line(0) + line(1) + line(2, "Other."))
    run("tag", "a.jsonl", "-o", "out.jsonl", "--resume")
    assert (tagged, ids(Path("out.jsonl").read_text())) == (["d2"], ["d0", "d1", "d2"])


def test_resuming_does_again_what_was_half_saved(run, tagged):
    interrupt(run, tagged, "-o", "out.jsonl")
    journal = Path(".out.jsonl.resume")
    journal.write_bytes(journal.read_bytes()[:-10])
    run("tag", "a.jsonl", "-o", "out.jsonl", "--resume")
    assert (tagged, len(ids(Path("out.jsonl").read_text()))) == (["d3", "d4", "d5"], 6)


def test_resuming_with_other_options_is_refused(run, tagged):
    interrupt(run, tagged, "-o", "out.jsonl")
    assert (
        "start again without --resume" in run("tag", "a.jsonl", "-o", "out.jsonl", "--resume", "--tokens").err
    )


def test_two_jobs_give_the_same_bytes(run, tagged):
    assert run("tag", "a.jsonl", "--jobs", 2).out == run("tag", "a.jsonl").out != ""


def test_a_worker_that_is_killed_ends_the_run_with_a_message():
    with Workers(1) as workers, pytest.raises(CrfcorefError, match="Try fewer --jobs"):
        workers.submit(os._exit, 1).result(timeout=60)


def test_the_time_left_comes_from_the_share_of_the_input_read(tmp_path, capsys):
    path = tmp_path / "texts.jsonl"
    path.write_text((json.dumps({"text": "It rains. " * 100}) + "\n") * 2000)
    with progress.Progress(shown=False) as shown:
        documents = shown.read(sources(path, None))
        for _ in range(500):
            shown.count(len(next(documents).text))
        shown._print("")
        WORKLOAD.advance(1_500_000)  # as the encoder does within a batch
        shown._print("")
        documents.close()
    first, second = map(int, re.findall(r"; (\d+)%, about \d+ s left", capsys.readouterr().err))
    assert 24 <= first <= 33
    assert abs(second - 3 * first) <= 3


def test_long_work_shows_progress_unless_it_is_quiet(run, tagged, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_IN_LOG", 0.001)
    assert run("tag", "a.jsonl").err.splitlines()[-1].startswith("6 documents, 240 characters")
    assert run("tag", "a.jsonl", "--quiet").err == ""


def living_members(group):
    states = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True).splitlines()
    return [state for pgid, state in map(str.split, states) if int(pgid) == group and state[0] != "Z"]


@pytest.mark.parametrize("stop", ["Ctrl-C", "closed pipe", "killed"])
def test_a_stopped_run_is_quiet_and_leaves_no_worker(tmp_path, stop):
    (tmp_path / "a.jsonl").write_text("".join(line(number, "Go." + " " * 100_000) for number in range(60)))
    with subprocess.Popen(
        [sys.executable, "-m", "crfcoref", "tag", tmp_path / "a.jsonl", "--jobs=2", "--quiet"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert ids(process.stdout.readline()) == ["d0"]
        assert len(living_members(process.pid)) >= 3
        if stop == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        elif stop == "killed":
            process.kill()
        else:
            process.stdout.close()
        try:
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode != 0, errors.strip()) == (True, b"")
    deadline = time.monotonic() + 30
    while living_members(process.pid):
        assert time.monotonic() < deadline
        time.sleep(0.05)
