"""Files that are not text, known by their first bytes, so that a message can say what they are."""

from pathlib import Path

OLD_OFFICE = b"\xd0\xcf\x11\xe0"

_SHEET = "Save the sheet as CSV."
_SIGNATURES = {
    b"%PDF-1.": "a PDF. Add --from pdf.",
    b"%PDF-2.": "a PDF. Add --from pdf.",
    b"PAR1\x15": "a Parquet file. Add --from parquet.",
    b"{\\rtf1": "an RTF file. Save it as .docx or as plain text.",
    b"\x1f\x8b": "packed with gzip. Unpack it, or end its name in .gz.",
    b"\x89PNG": "a picture. Run it through OCR first.",
    b"\xff\xd8\xff": "a picture. Run it through OCR first.",
    OLD_OFFICE: "an old or encrypted Word or Excel file. Save it as .docx or CSV.",
}
_ZIP = b"PK\x03\x04"
_ARCHIVES = (
    ((".docx",), b"word/", "a Word file. Add --from docx."),
    ((".xlsx", ".xlsm"), b"xl/", f"an Excel workbook. {_SHEET}"),
    ((".ods",), b"opendocument.spreadsheet", f"an OpenDocument spreadsheet. {_SHEET}"),
    ((".odt",), b"opendocument.text", "an OpenDocument text. Save it as .docx."),
    ((".pptx",), b"ppt/", "a PowerPoint file. Save it as PDF."),
    ((".epub",), b"epub+zip", "an EPUB book. Unpack it, and name its folder."),
)


def kind_of(head: bytes, path: Path) -> str | None:
    """Return what a file is and what to do with it, or None if it may be text."""
    if not head.startswith(_ZIP):
        return next((kind for signature, kind in _SIGNATURES.items() if head.startswith(signature)), None)
    kinds = (kind for endings, sign, kind in _ARCHIVES if path.suffix.lower() in endings or sign in head)
    return next(kinds, "a ZIP archive. Unpack it first.")
