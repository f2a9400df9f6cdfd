import pytest

from crfcoref.document import Chain, Document, Mention
from crfcoref.errors import InputError
from crfcoref.formats import read, write


def test_plain_text_keeps_its_line_endings_and_loses_its_byte_order_mark(read_text):
    assert read_text("a.txt", "\ufeffOne\r\ntwo\r")[0].text == "One\r\ntwo\r"


def test_an_undecodable_file_names_its_line_and_the_option(read_text):
    saved = b"fine\n" * 5000 + "café".encode("cp1252") + b"\n"
    with pytest.raises(InputError, match=r"a\.txt:5001: .*--encoding"):
        read_text("a.txt", saved)
    assert read_text("a.txt", saved, encoding="cp1252")[0].text.endswith("café\n")


def test_a_folder_is_read_in_order_with_paths_as_ids(tmp_path, caplog):
    for name in ("b.txt", "a/c.txt", ".hidden.txt", "photo.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Hi.")
    assert [document.id for document in read(tmp_path)] == ["a/c.txt", "b.txt"]
    assert "photo.png" in caplog.text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def failing():
        yield Document("Hi.", "a")
        raise InputError("broken")

    (tmp_path / "out.jsonl").write_text("old")
    for target in (tmp_path / "out.jsonl", f"{tmp_path}/folder/"):
        with pytest.raises(InputError):
            write(failing(), target)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.jsonl", "old")]


def test_an_id_cannot_lead_out_of_the_output_folder(tmp_path):
    write([Document("Hi.", "../up"), Document("Hi.", "/a/b")], f"{tmp_path}/out/", "text")
    files = sorted(file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.txt"))
    assert files == ["out/a/b.txt", "out/up.txt"]


def test_text_without_tokens_is_cut_at_its_mentions(tmp_path):
    chain = Chain([Mention(0, 7, "Dr. Lee"), Mention(13, 15, "He")])
    write([Document("Dr. Lee ran. Hes fast.", "a", chains=[chain])], tmp_path / "a.conll")
    (found,) = read(tmp_path / "a.conll")
    assert [sentence.text for sentence in found.sentences] == ["Dr . Lee ran .", "He s fast ."]
    assert [mention.text for mention in found.chains[0].mentions] == ["Dr . Lee", "He"]


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("a.xyz", None, "no format ends in"),
        ("a", "gap", "not written"),
        ("a", "conlu", 'Did you mean "conllu"'),
    ],
)
def test_a_format_that_cannot_be_written_is_refused(tmp_path, name, format, message):
    with pytest.raises(InputError, match=message):
        write([], tmp_path / name, format)
