"""Documents as HTML that needs no other file: a whole page, or a piece for a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from crfcoref.document import Document
from crfcoref.view.marked_text import chain_attributes, escaped, marked_text
from crfcoref.view.wording import chain_facts, chain_name, chain_numbers

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_HELP = (
    "Point at or tab to a mention to light its chain, or a <u>connective</u> to see its arguments. "
    "Click to hold it; Esc lets go."
)


def render(document: Document, number: int = 1) -> str:
    """Return a document's part of a page."""
    numbers = chain_numbers(document)
    title = f"<h2>{escaped(document.id)}</h2>" if document.id else ""
    chains = "".join(
        f"<button {chain_attributes(numbers[index])}>{escaped(chain_name(document.chains[index]))} "
        f"<small>{escaped(chain_facts(document.chains[index]))}</small></button>"
        for index in sorted(numbers, key=lambda index: -len(document.chains[index].mentions))
    )
    return (
        f'<article>{title}<div class="cc-text" dir="auto">{marked_text(document, numbers)}</div>'
        f'<nav aria-label="Chains">{chains}</nav></article>\n'
    )


def join(shares: Iterable[str]) -> Iterator[str]:
    yield (
        '<!DOCTYPE html>\n<html><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>crfcoref</title></head>\n<body style="margin: 0">{_opening("cc-page")}'
    )
    yield from shares
    yield "</div></body></html>\n"


def embedded(document: Document) -> str:
    # Without the last two classes, a notebook sets the text between two dollar signs as mathematics.
    return f"{_opening('cc-embedded tex2jax_ignore mathjax_ignore')}{render(document)}</div>"


@cache
def _opening(classes: str) -> str:
    style, script = (Path(__file__).with_suffix(ending).read_text("utf-8") for ending in (".css", ".js"))
    return (
        f'<style>{style}</style><script>{script}</script>\n<div class="crfcoref {classes}">'
        f'<p class="cc-help">{_HELP}</p><div class="cc-card" role="status" hidden></div>\n'
    )
