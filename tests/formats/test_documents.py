"""The files in documents/ are LibreOffice's exports of story.txt, with a running head and page numbers."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from crfcoref.errors import InputError
from crfcoref.formats import read, write

docx, pypdfium2 = map(pytest.importorskip, ("docx", "pypdfium2"))

FOLDER = Path(__file__).with_name("documents")
STORY = (FOLDER / "story.txt").read_text("utf-8")


@pytest.mark.parametrize("name", ["story.html", "story.docx", "story.pdf", "columns.pdf"])
def test_a_story_gives_the_same_text_and_chains_in_any_format(tagger, name):
    found = tagger(next(read(FOLDER / name)))
    assert found.text == STORY
    assert found.chains == tagger(STORY).chains != []


def test_one_tagged_page_loses_its_running_head():
    assert STORY.startswith(next(read(FOLDER / "tagged.pdf")).text.strip())


def test_a_folder_of_documents_resolves_to_texts_and_the_viewer_s_page_is_not_among_them(run):
    Path("in").mkdir()
    for name in ("story.txt", "story.html", "story.docx", "story.pdf"):
        shutil.copy(FOLDER / name, "in")
    write(read("in/story.txt"), "in/view.html")
    Path("in/~$story.docx").write_text("Word's lock")
    assert run("resolve", "in", "-o", "out/").status == 0
    texts = [file.read_text("utf-8") for file in Path("out").glob("*.txt")]
    assert len(texts) == 4 and set(texts) == {texts[0]} != {STORY}


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            "<title>T</title><style>p{}</style><p>A <b>bo</b>ld\n  cat<script>x()</script> &amp; dog<p>Next",
            "A bold cat & dog\n\nNext",
        ),
        (
            "<header>Site</header><nav>Menu</nav><article><header>Head</header>Body</article><footer>©</footer>",
            "Head\n\nBody",
        ),
        ("<p>Seen<span hidden>no</span><i style='display: none'>no</i><!-- no --><br> again", "Seen\nagain"),
        (
            "<table><tr><td>Ada<td>Bo</table><ul><li>Cy<li>Di</ul><pre>a\n  b</pre>",
            "Ada\n\nBo\n\nCy\n\nDi\n\na\n  b",
        ),
        ('<meta charset="iso-8859-1"><p>“Café”'.encode("cp1252"), "“Café”"),
        ("<p>Café".encode("utf-16"), "Café"),
        ("<div>" * 5000 + "Deep", "Deep"),
        ("<html><body><p>In</p></body></html><p>After", "In\n\nAfter"),
    ],
    ids=range(8),
)
def test_a_page_gives_what_a_reader_sees(read_text, page, text):
    assert read_text("a.html", page)[0].text == text + "\n"


def with_body(path, body, prologue=""):
    """Write the story's Word file with another body."""
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with (
        zipfile.ZipFile(FOLDER / "story.docx") as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in set(old.namelist()) - {"word/document.xml"}:
            new.writestr(name, old.read(name))
        xml = f'{prologue}<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        new.writestr("word/document.xml", xml)
    return path


def test_a_word_file_is_read_with_its_changes_accepted(tmp_path):
    def run(text, inner=""):
        return f'<w:r>{inner}<w:t xml:space="preserve">{text}</w:t></w:r>'

    hidden, box = "<w:rPr><w:vanish/></w:rPr>", f"<w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('Ada ')}<w:del>{run('ran')}</w:del><w:ins>{run('swam')}</w:ins>{run('!', hidden)}"
        f"{run('.', box)}</w:p>"
        f"<w:tbl><w:tr><w:tc><w:sdt><w:p>{run('Cell')}</w:p></w:sdt></w:tc></w:tr></w:tbl>"
    )
    assert next(read(with_body(tmp_path / "a.docx", body))).text == "Ada swam.\n\nBox\n\nCell\n"


def test_a_file_that_a_document_refers_to_is_not_read(tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    with_body(tmp_path / "a.docx", "<w:p><w:r><w:t>Here&e;</w:t></w:r></w:p>", entity)
    (tmp_path / "a.html").write_text(f'{entity}<p>Here &e;<iframe src="other.txt"></iframe>')
    for name in ("a.docx", "a.html"):
        text = next(read(tmp_path / name)).text
        assert "Here" in text and "elsewhere" not in text


def test_an_archive_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("crfcoref.formats.prose.word.LARGEST_UNPACKED", 2_000_000)
    with pytest.raises(InputError, match="which is the limit"):
        list(read(with_body(tmp_path / "a.docx", " " * 2_000_000)))


def test_scanned_pages_are_reported(tmp_path, caplog):
    for name, file in (
        ("all.pdf", pypdfium2.PdfDocument.new()),
        ("one.pdf", pypdfium2.PdfDocument(FOLDER / "story.pdf")),
    ):
        page, image = file.new_page(400, 600), pypdfium2.PdfImage.new(file)
        image.set_bitmap(pypdfium2.PdfBitmap.new_native(4, 6, pypdfium2.raw.FPDFBitmap_Gray))
        image.set_matrix(pypdfium2.PdfMatrix().scale(400, 600))
        page.insert_obj(image)
        page.gen_content()
        file.save(tmp_path / name)
    with pytest.raises(InputError, match="may be scanned"):
        list(read(tmp_path / "all.pdf"))
    assert next(read(tmp_path / "one.pdf")).text == STORY and "1 page(s) are pictures" in caplog.text


@pytest.mark.parametrize(
    ("name", "origin", "size", "message"),
    [
        ("a.pdf", "locked.pdf", None, "is encrypted"),
        ("a.pdf", "story.pdf", 3000, "is damaged"),
        ("a.docx", "story.docx", 3000, "is damaged"),
        ("a.docx", "story.txt", None, "no Word file"),
        ("a.txt", "story.pdf", None, "a PDF. Add --from pdf"),
        ("a.html", "story.pdf", None, "a PDF. Add --from pdf"),
        ("download", "story.docx", None, "a Word file. Add --from docx"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_for_what_it_is(read_text, name, origin, size, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_text(name, (FOLDER / origin).read_bytes()[:size])


def test_a_workbook_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(InputError, match=r"an Excel workbook\. Save the sheet as CSV"):
        list(read(tmp_path / "a.xlsx"))


def test_without_its_library_a_format_names_the_extra(run, monkeypatch):
    monkeypatch.setattr("crfcoref.formats.registry.find_spec", lambda _: None)
    assert "crfcoref[documents]" in run("convert", FOLDER / "story.pdf").err
    assert "crfcoref[parquet]" in run("convert", FOLDER / "story.txt", "-o", "a.parquet").err
    assert run("convert", FOLDER / "story.txt", "-o", "a.html").status == 0
    result = run("convert", FOLDER)
    assert json.loads(result.out)["id"] == "story.txt" and "story.docx. docx needs an extra" in result.err


def test_pages_are_read_from_a_folder_where_they_outnumber_its_tables(tmp_path):
    (tmp_path / "index.csv").write_text("text\nHi.")
    (tmp_path / "a.html").write_text("<p>Hi.")
    assert [document.id for document in read(tmp_path)] == ["index.csv:2"]
    (tmp_path / "b.html").write_text("<p>Hi.")
    assert [document.id for document in read(tmp_path)] == ["a.html", "b.html"]


def test_a_word_file_without_text_is_reported(tmp_path, caplog):
    docx.Document().save(tmp_path / "scan.docx")
    assert next(read(tmp_path / "scan.docx")).text == "" and "OCR" in caplog.text
