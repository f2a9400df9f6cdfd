"""Time the readers of HTML, DOCX, PDF and Parquet, and Parquet's writer, on a short story many times over.

python benchmarks/readers.py
"""

import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import docx
import pyarrow as pa
import pypdfium2
from pyarrow import parquet

from crfcoref.formats import read, write

SAMPLES = Path(__file__).parents[1] / "tests" / "formats" / "documents"
STORY = (SAMPLES / "story.txt").read_text("utf-8")
COPIES = (1, 200, 2000)


def make_html(path: Path, copies: int) -> None:
    path.write_text("".join(f"<p>{paragraph}</p>" for paragraph in STORY.split("\n\n")) * copies, "utf-8")


def make_docx(path: Path, copies: int) -> None:
    file = docx.Document(SAMPLES / "story.docx")
    first, paragraphs = file.paragraphs[0], [paragraph.text for paragraph in file.paragraphs]
    for text in paragraphs * (copies - 1):
        first.insert_paragraph_before(text)
    file.save(path)


def make_pdf(path: Path, copies: int) -> None:
    story, file = pypdfium2.PdfDocument(SAMPLES / "story.pdf"), pypdfium2.PdfDocument.new()
    file.import_pages(story, list(range(len(story))) * copies)
    file.save(path)


def make_parquet(path: Path, copies: int) -> None:
    texts = STORY.split("\n\n") * copies
    stamps = pa.array(range(len(texts)), pa.timestamp("ms"))
    parquet.write_table(pa.table({"id": range(len(texts)), "text": texts, "stamp": stamps}), path)


def report(name: str, copies: int, work: Callable[[], object]) -> None:
    start = time.process_time()
    work()
    seconds, words = time.process_time() - start, len(STORY.split()) * copies
    print(f"{name:<20}{words:>9,} words{seconds:>9.3f} s{words / seconds:>12,.0f} words/s")


def main() -> None:
    makers = {"html": make_html, "docx": make_docx, "pdf": make_pdf, "parquet": make_parquet}
    with tempfile.TemporaryDirectory() as folder:
        for ending, make in makers.items():
            for copies in COPIES:
                make(path := Path(folder, f"in.{ending}"), copies)
                if copies == 1:
                    list(read(path))  # loads the library
                report(ending, copies, lambda path=path: deque(read(path), 0))
                if ending == "parquet":
                    report(
                        "parquet to parquet",
                        copies,
                        lambda path=path: write(read(path), path.with_stem("out")),
                    )


if __name__ == "__main__":
    main()
