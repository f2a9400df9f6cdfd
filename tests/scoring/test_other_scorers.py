import json

import pytest

from crfcoref.errors import InputError
from crfcoref.scoring import score

GAP = """\
ID|Text|Pronoun|Pronoun-offset|A|A-offset|A-coref|B|B-offset|B-coref
g-1|Una paid Eve for her work.|her|17|Una|0|FALSE|Eve|9|TRUE
g-2|Max told Leo he was late.|he|13|Max|0|TRUE|Leo|9|FALSE
""".replace("|", "\t")


@pytest.mark.parametrize("header", ["", "\ufeffID\tA-coref\tB-coref\r\n"])
def test_gaps_system_file_is_scored(run, tmp_path, header):
    (tmp_path / "key.tsv").write_text(GAP)
    (tmp_path / "system.tsv").write_text(header + 'g-2\tTrue\tTRUE\t\n"g-1","FALSE",false\n', "utf-8")
    found = json.loads(run("score", "key.tsv", "system.tsv", "--json").out)
    assert (found["gap"]["recall"], found["gap"]["precision"], found["gap_feminine"]["f1"]) == (0.5, 0.5, 0)
    assert score("key.tsv", "system.tsv")["gap"] == found["gap"]


@pytest.mark.parametrize(
    ("row", "message"), [("g-2\tyes\tno", "TRUE or FALSE"), ("g-9\tTRUE\tTRUE", '"g-9"')]
)
def test_a_bad_answer_is_named_with_its_line(tmp_path, row, message):
    (tmp_path / "key.tsv").write_text(GAP)
    (tmp_path / "system.tsv").write_text(f"g-1\tTRUE\tFALSE\n{row}\n")
    with pytest.raises(InputError, match=rf"system\.tsv:2: .*{message}"):
        score(tmp_path / "key.tsv", tmp_path / "system.tsv")


def test_the_report_says_where_an_unstated_head_comes_from(run, tmp_path):
    rows = "1 The _ _ _ _ 2 det _ {}\n2 tide _ _ _ _ 0 root _ {}\n\n".replace(" ", "\t")
    (tmp_path / "key.conllu").write_text("# global.Entity = eid\n" + rows.format("Entity=(e1", "Entity=e1)"))
    (tmp_path / "ours.conllu").write_text(rows.format("Entity=(e1--2", "Entity=e1)"))
    for heads, said, f1 in (("tree", "from the dependency tree", 1), ("first", "its first word", 0)):
        command = "score", "key.conllu", "ours.conllu", "--match", "head", "--heads", heads
        assert said in run(*command).out.splitlines()[0]
        assert json.loads(run(*command, "--json").out)["mentions"]["f1"] == f1
