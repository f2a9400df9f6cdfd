"""Each page's Python blocks run in order, in an empty folder, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXTRAS = ("datasets", "distributed", "langchain_core", "llama_index", "onnxruntime", "spacy")


def name_of(page):
    return page.name


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if BLOCK.search(text)], ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = PAGES[page], {"__name__": "example"}
    for block in BLOCK.finditer(text):
        # The blank lines make a traceback point into the page.
        source = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        try:
            exec(compile(source, page, "exec"), namespace)
        except ModuleNotFoundError as error:
            if error.name not in EXTRAS:
                raise
            pytest.skip(f"{error.name} is not installed")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", PAGES[page], flags=re.MULTILINE | re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "<!--" in text], ids=name_of)
def test_each_measured_table_is_there_and_so_is_its_script(page):
    for script, following in re.findall(r"^<!-- (\S+) .*-->\n(.?)", PAGES[page], re.MULTILINE):
        assert (ROOT / script).is_file() and following == "|", script
