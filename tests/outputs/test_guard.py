import json
import os
import random
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from crfcoref.formats import read

STORY = "Ines mended her kite."
FILES = {
    "diary/may.txt": STORY,
    "diary/june.txt": "Nothing happened.",
    "diary/old/may.txt": "Hugo lost his hat.",
    "gold/talk.txt": "Ruth waved.",
    "gold/talk.ann": "T1\tPerson 0 4\tRuth\n",
    "loose/may.txt": "A shopping list.",
    "loose/may.jsonl": '{"text": "Mine."}\n',
    "cast.json": '[{"name": "Ines"}]',
}


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "resolve diary -o shortcut/../",
        "resolve diary/june.txt -o june.txt",
        "resolve diary -o diary/june.txt",
        "resolve diary -o diary/old/",
        "resolve diary -o loose/",
        "tag diary -o loose",
        "tag gold/talk.ann -o . --to brat",
        "tag diary/may.txt -o loose/may.ann",
        "convert gold/talk.ann -o gold/talk.txt",
        "convert gold -o gold/talk.txt",
        "tag diary --cast cast.json -o cast.json --to jsonl",
        "link loose -o loose/may.jsonl",
    ],
)
def test_a_command_that_would_replace_an_input_or_an_unnamed_file_is_refused(run, put, command):
    put(FILES)
    Path("shortcut").symlink_to("diary/old")
    for name in ("diary/june.txt", "gold/talk.ann"):
        Path(Path(name).name).symlink_to(name)
    before = snapshot()
    result = run(*command.split())
    assert (result.status, snapshot()) == (1, before)
    assert "replace" in result.err or "holds the input" in result.err


def test_texts_are_not_resolved_onto_themselves(run, put, monkeypatch):
    put(FILES)
    monkeypatch.chdir("diary")
    assert "would replace the input" in run("resolve", "june.txt", "may.txt", "-o", ".").err
    assert Path("may.txt").read_text() == STORY


def test_a_text_gets_its_annotation_beside_it(run, put):
    put({"kite.txt": STORY})
    inode = Path("kite.txt").stat().st_ino
    assert [run("tag", "kite.txt", "-o", "kite.ann").status for _ in range(2)] == [0, 0]
    assert Path("kite.txt").stat().st_ino == inode and next(read("kite.ann")).chains


@pytest.fixture(params=["attributes", "ledger"])
def records(request, monkeypatch):
    if request.param == "ledger":
        monkeypatch.delattr(os, "setxattr", raising=False)
        monkeypatch.delattr(os, "getxattr", raising=False)


@pytest.mark.parametrize("output", ["out/", "diary/out/"])
def test_a_rerun_replaces_its_own_files_in_their_mode_until_they_are_edited(run, put, records, output):
    put(FILES)
    run("resolve", "diary", "-o", output)
    (file := Path(output, "old/may.txt")).chmod(0o640)
    put({"diary/old/may.txt": "Hugo found his hat."})
    assert run("resolve", "diary", "-o", output).status == 0
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("Hugo found Hugo's hat.", 0o640)
    file.write_text("Corrected by hand.")
    assert (run("resolve", "diary", "-o", output).status, file.read_text()) == (1, "Corrected by hand.")


def test_an_earlier_output_among_the_inputs_is_not_read(run, put, records):
    put(FILES)
    assert [run("tag", "diary", "-o", "diary/all.jsonl").err for _ in range(2)] == ["", ""]
    assert len(list(read("diary/all.jsonl"))) == 3


@pytest.mark.parametrize("seed", range(4))
def test_no_file_changes_but_the_named_output_and_those_of_earlier_runs(run, put, seed):
    chance = random.Random(seed)
    folders, stems = [".", "a", "a/b", "c"], ["x", "y"]
    for folder in folders:
        for stem in stems:
            kind, path = chance.choice(["txt", "md", "jsonl", "ann", "csv"]), f"{folder}/{stem}"
            text = f"Ruth waved from {path}."
            content = {
                "jsonl": json.dumps({"text": text}),
                "ann": "T1\tPerson 0 4\tRuth\n",
                "csv": f"text\n{text}",
            }
            put({f"{path}.{kind}": content.get(kind, text)})
            if kind == "ann":
                put({f"{path}.txt": text})
    Path("link").symlink_to("a")
    mine, done = snapshot(), 0
    for _ in range(25):
        command = chance.choice(["tag", "resolve", "convert", "convert", "link"])
        inputs = chance.sample([*folders, *map(str, sorted(mine))], chance.randint(1, 2))
        ending = chance.choice(["", "", ".txt", ".jsonl", ".ann", ".pipe", ".csv"])
        output = chance.choice([*folders, "link", "new"]) + "/" + (ending and chance.choice(stems) + ending)
        to = [] if ending else ["--to", chance.choice(["text", "jsonl", "brat", "pdtb"])]
        before = snapshot()
        status = run(command, *inputs, "-o", output, *to).status
        after = snapshot()
        if status == 1:
            assert after == before
        done += status == 0
        for path in [path for path in mine if after.get(path) != mine[path]]:
            assert path.resolve() == Path(output).resolve() and str(path) not in inputs, (
                command,
                inputs,
                output,
            )
            del mine[path]
    assert done


def test_long_and_clashing_ids_each_get_a_file(run, put):
    ids = ["海" * 120 + "一", "海" * 120 + "二", "why?", "why*", "why?", "/".join(["deep"] * 1000)]
    put({"in.jsonl": "".join(json.dumps({"id": id, "text": "Hi."}) + "\n" for id in ids)})
    assert run("convert", "in.jsonl", "-o", "out/").status == 0
    assert sorted(document.id for document in read("out")) == sorted(ids)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_and_a_closed_pipe_gives_141(run, put):
    put({"a.txt": STORY})
    assert "/dev/full: No space left" in run("convert", "a.txt", "-o", "/dev/full").err
    command = [sys.executable, "-m", "crfcoref", "convert", "a.txt"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "error: <stdout>: No space left on device\n")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_rerun_removes_what_a_killed_link_left(run, put):
    put({"a.txt": STORY})
    script = (
        "import os; from crfcoref import Linker, cli\n"
        "def killed(*_, **__): yield os._exit(9)\n"
        "Linker.__init__, Linker.pipe = lambda *_, **__: None, killed; cli.main()"
    )
    subprocess.run([sys.executable, "-c", script, "link", "a.txt", "-o", "all.jsonl"])
    assert list(Path().glob(".all.jsonl.*"))
    run("link", "a.txt", "-o", "all.jsonl")
    assert sorted(map(str, Path().iterdir())) == ["a.txt", "all.jsonl"]


@pytest.mark.parametrize("seed", range(2))
def test_train_review_and_experiment_change_none_of_the_user_s_files(run, put, monkeypatch, linked, seed):
    def decide(server):
        request = {"revision": server.api.journal.saved, "entities": [], "references": [4]}
        server.answer("undo" if server.answer("status", {})["last"] else "split", request)

    monkeypatch.setattr("crfcoref.review.server.ReviewServer.serve_forever", decide)
    monkeypatch.setattr("crfcoref.experiment.report.find_spec", lambda _: None)
    chance, homes = random.Random(seed), [".", "a", "a/b", "m", "m/templates"]
    inputs = {
        "rows.data": "up A\n\ndown B\n",
        "t.tpl": "U0:%x[0,0]",
        "e.ini": "[experiment]\nstages=sequence\ntemplates=t.tpl\ntrain=rows.data\ncross_validation=2",
        "c.jsonl": linked.read_bytes(),
    }
    strays = ["card.json", "lexicon.npz", "weights/sequence.npz", "results.md", "gain.csv", "x.review"]
    put(inputs)
    run("train", "sequence", "rows.data", "--templates", "t.tpl", "-o", "m")
    ours = {path for path in Path("m").rglob("*") if path.is_file()}
    put({f"{home}/{name}": content for home in homes for name, content in inputs.items()})
    put(
        dict.fromkeys(
            {Path(home, name) for home in homes for name in chance.sample(strays, 2)} - ours, "Mine."
        )
    )
    mine, done = {path: data for path, data in snapshot().items() if path not in ours}, set()
    Path("link").symlink_to("m")
    for number in range(60):
        source, output = chance.choice(homes), chance.choice([*homes, "link", f"new{number}"])
        rows, templates, review = (
            chance.choice(names)
            for names in (["rows.data", ""], ["t.tpl", "t.tpl", "sequence.tpl"], ["x.review", "c.jsonl"])
        )
        command = chance.choice(
            [
                f"train sequence {source}/{rows} --templates {source}/{templates} -o {output}",
                f"review {source}/c.jsonl --no-browser" + f" --save {output}/{review}" * (number % 2),
                f"experiment {source}/e.ini -o {output}",
            ]
        ).split()
        if run(*command).status == 0:
            done.add(command[0])
        assert {path: path.read_bytes() for path in mine} == mine, command
    assert done == {"train", "review", "experiment"}
