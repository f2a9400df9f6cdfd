"""Documents as HTML that needs no other file: a whole page, or a piece for a notebook."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from crfcoref.document import Document
from crfcoref.view.marked_text import escaped, marked_text
from crfcoref.view.marks import chain_button, document_marks, role_changes
from crfcoref.view.wording import chain_facts, chain_name, chain_numbers, counted

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_HELP = (
    '<p class="cc-help">Point at a mention, a <u>connective</u> or a ◇. Click to hold it. '
    '<span class="cc-keys"><kbd>←</kbd> <kbd>→</kbd> marks · <kbd>N</kbd> <kbd>P</kbd> along a chain · '
    "<kbd>C</kbd> chains · <kbd>Esc</kbd> let go</span></p>"
)
_FINDER = (
    '<header class="cc-finder" hidden><input type="search" aria-label="Find a document">'
    '<div class="cc-index" hidden></div></header>'
)
_CARD = '<div class="cc-card" role="status" hidden></div>'
_WORD, _SAMPLE = re.compile(r"\w+"), 1000
_HEADING = re.compile("<h2>(.*?)</h2>", re.DOTALL)


def render(document: Document, number: int = 1) -> str:
    """Return a document's part of a page."""
    numbers = chain_numbers(document)
    title = f"<h2>{escaped(document.id)}</h2>" if document.id else ""
    text = marked_text(document.text, document_marks(document, numbers), role_changes(document))
    by_size = sorted(numbers, key=lambda index: -len(document.chains[index].mentions))
    chains = "".join(
        chain_button(numbers[index], chain_name(document.chains[index]), chain_facts(document.chains[index]))
        for index in by_size
    )
    count = counted(len(numbers), "chain")
    return (
        f'<article id="{escaped(document.id or str(number))}">{title}'
        f'<div class="cc-text" dir="auto" lang="{language_code(document.text)}">{text}</div>'
        '<nav aria-label="Chains"><div class="cc-steps">'
        '<button data-step="-1" tabindex="-1" aria-label="Previous mention">‹</button>'
        f'<output data-idle="{count}">{count}</output>'
        '<button data-step="1" tabindex="-1" aria-label="Next mention">›</button>'
        f'</div><div class="cc-list">{chains}</div></nav></article>\n'
    )


def join(shares: Iterable[str]) -> Iterator[str]:
    rest = iter(shares)
    first = next(rest, "")
    heading = _HEADING.search(first)
    yield (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{heading[1] if heading else 'crfcoref'}</title>{_assets('page.js', 'finder.js')}</head>\n"
        f'<body class="crfcoref cc-page">{_FINDER}{_HELP}{_CARD}\n{first}'
    )
    yield from rest
    yield "</body></html>\n"


def embedded(document: Document) -> str:
    # Without the last two classes, a notebook sets the text between two dollar signs as mathematics.
    return (
        f'{_assets("page.js")}\n<div class="crfcoref cc-embedded tex2jax_ignore mathjax_ignore" tabindex="0">'
        f"{_HELP}{_CARD}{render(document)}</div>"
    )


def language_code(text: str) -> str:
    """Return what tells a browser which fonts and voice suit a text; nothing if the language is unclear."""
    import pycld2

    is_sure, _, found = pycld2.detect(" ".join(_WORD.findall(text[:_SAMPLE])), isPlainText=True)
    return found[0][1] if is_sure and found[0][1] != "un" else ""


@cache
def _assets(*scripts: str) -> str:
    def content(*names: str) -> str:
        return "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)

    return f"<style>{content('marks.css', 'page.css')}</style><script>{content(*scripts)}</script>"
