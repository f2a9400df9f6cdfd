import pytest

from crfcoref.errors import InputError
from crfcoref.formats import read

NOVEL = '"You are late," said Mrs\nRook, "again." Ned Rook bowed.'
CHARACTERS = """Main Name,Aliases,Gender
Mrs. Rook,{'Mrs. Rook'},F
Ned Rook,"{'Ned', 'Rook'}",M
_group,{'_group'},X
"""
QUOTATIONS = """quoteByteSpans,speaker,addressees,mentionSpansList,mentionEntitiesList
"[[1, 14], [32, 38]]",Mrs. Rook,['Ned'],"[[[1, 4]], []]","[[['Ned Rook']], []]"
"""


@pytest.fixture
def folder(tmp_path):
    files = {"novel_text.txt": NOVEL, "character_info.csv": CHARACTERS, "quotation_info.csv": QUOTATIONS}
    for name, text in files.items():
        (tmp_path / name).write_text(text, newline="")
    return tmp_path


def test_a_character_is_a_chain_of_its_aliases_and_labelled_mentions(folder):
    (novel,) = read(folder, "pdnc")
    assert [(c.name, c.gender, [m.text for m in c.mentions]) for c in novel.chains] == [
        ("Mrs. Rook", "feminine", ["Mrs\nRook"]),
        ("Ned Rook", "masculine", ["You", "Ned Rook"]),
    ]


def test_each_part_of_a_quotation_has_its_speaker(folder):
    (novel,) = read(folder, "pdnc")
    assert [(q.text, q.chain, q.addressee) for q in novel.quotations] == [
        ("You are late,", 0, 1),
        ("again.", 0, 1),
    ]


def test_a_damaged_row_is_named(folder):
    (folder / "quotation_info.csv").write_text(QUOTATIONS.replace("[32, 38]]", "[32, 38"))
    with pytest.raises(InputError, match=r"quotation_info\.csv:2: this is not a row of PDNC"):
        list(read(folder, "pdnc"))
