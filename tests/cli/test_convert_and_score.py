import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "crfcoref"]


def save_clusters(name, *documents):
    words = [["Al", "met", "Bo", "."], ["He", "thanked", "him", "."]]
    lines = (
        json.dumps(
            {"doc_key": str(id), "sentences": words, "clusters": [[[at, at] for at in c] for c in chains]}
        )
        for id, chains in enumerate(documents)
    )
    Path(name).write_text("\n".join(lines))


@pytest.fixture
def files(run):
    right, wrong = [[0, 4], [2, 6]], [[0, 6], [2, 4]]
    save_clusters("key.jsonlines", right, right)
    save_clusters("half.jsonlines", right, wrong)


@pytest.mark.parametrize("format", ["conllu", "conll2012", "jsonl", "brat"])
def test_a_converted_key_scores_full_marks(run, files, format):
    assert run("convert", "key.jsonlines", "-o", "out/", "--to", format).status == 0
    assert json.loads(run("score", "key.jsonlines", "out", "--json").out)["conll"] == {"f1": 1}


def test_json_has_every_metric_as_fractions_and_the_settings(run, files):
    report = json.loads(run("score", "key.jsonlines", "half.jsonlines", "--json", "--no-singletons").out)
    assert report["muc"] == {"recall": 0.5, "precision": 0.5, "f1": 0.5}
    assert report.keys() >= {"bcub", "ceafm", "ceafe", "blanc", "lea", "conll", "mentions"}
    assert report["settings"]["singletons"] is False


def test_the_table_has_settings_intervals_a_test_and_errors(run, files):
    out = run(
        "score", "key.jsonlines", "half.jsonlines", "--bootstrap", "--compare", "key.jsonlines", "--errors"
    ).out
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[0] == "2 document(s); exact match, with singletons, zeros by dependency"
    assert "MUC 50.00 50.00 50.00 0.00 to 100.00" in lines
    assert "MUC 50.00 100.00 -50.00 -100.00 to 0.00 1.000" in lines
    assert "missed pronoun 0 2 0 0 0 2" in lines
    assert "{Al} met Bo . [He] thanked him ." in lines


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("convert missing.txt", "missing.txt: no such file"),
        ("convert key.jsonlines -o nowhere/a.jsonl", "the folder nowhere does not exist"),
        ("convert key.jsonlines -o key.jsonlines", "would replace the input"),
        ("convert key.jsonlines --encoding klingon", 'no encoding named "klingon"'),
        ("convert key.jsonlines --to brat", "Name a folder with -o"),
        ("convert key.jsonlines broken.jsonl -o out.jsonl", "broken.jsonl:2: not valid JSON"),
        ("score key.jsonlines broken.jsonl", "broken.jsonl:2: not valid JSON"),
        ("score broken.jsonl broken.jsonl --from text", "no chains or spans"),
    ],
)
def test_a_fault_gives_one_line_a_failing_status_and_no_file(run, files, arguments, message):
    Path("broken.jsonl").write_text('{"text": "a"}\n{"text":')
    before = set(Path().iterdir())
    result = run(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert set(Path().iterdir()) == before


def test_a_repeated_id_is_reported_and_both_documents_are_kept(run):
    Path("a.jsonl").write_text('{"id": 1, "text": "a"}\n{"id": 1, "text": "b"}')
    result = run("convert", "a.jsonl")
    assert result.err == 'warning: a.jsonl:2: the id "1" was already used at a.jsonl:1\n'
    assert len(result.out.splitlines()) == 2


def test_an_earlier_output_in_the_input_folder_is_not_read(run):
    Path("a.txt").write_text("Hi.")
    for _ in range(2):
        run("convert", ".", "-o", "out.jsonl")
    assert len(Path("out.jsonl").read_text().splitlines()) == 1


def test_json_lines_on_standard_input_get_a_hint():
    result = subprocess.run([*COMMAND, "convert"], input=b'{"text": "a"}', capture_output=True)
    assert b"add --from jsonl" in result.stderr


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "word"}\n' * 5000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "convert", tmp_path / "a.jsonl"], **pipes) as process:
        assert json.loads(process.stdout.readline())["text"] == "word"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_ends_quietly_and_leaves_no_file(tmp_path, stop):
    command = [*COMMAND, "convert", "--from", "jsonl", "-o", tmp_path / "out.jsonl"]
    # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        process.stdin.write(b'{"id": 1, "text": "a"}\n' * 2)
        process.stdin.flush()
        assert b"already used" in process.stderr.readline()
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read().strip()) == (128 + stop, b"")
    assert not list(tmp_path.iterdir())


def test_starting_up_imports_no_heavy_library():
    script = "import sys, crfcoref.cli; print(*{'scipy', 'nltk', 'sklearn', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
