"""Corpora, Markdown tables, and measurements that several tables share."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, wraps
from pathlib import Path

from crfcoref import Document
from crfcoref.model import find_model
from crfcoref.training.corpora import corpus_files, read_files
from crfcoref.training.digests import digest

ENGLISH = ("en", "en-accurate", "en-large")


def corpus(*names: str) -> list[Document]:
    return read_files(corpus_files(names))


def show(head: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    """Print a table, a row as soon as it is known."""
    print("|", " | ".join(head), "|")
    print("|" + "---|" * text_columns + "--:|" * (len(head) - text_columns))
    for row in rows:
        cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)


def remembered(measure: Callable) -> Callable:
    """Keep a measurement of a model, its first argument, in the folder that figures.py names."""

    @cache
    @wraps(measure)
    def known(model: str, *arguments: object) -> object:
        if not (folder := os.environ.get("CRFCOREF_FIGURES")):
            return measure(model, *arguments)
        card = (find_model(model) / "card.json").read_text("utf-8")
        path = Path(folder, f"{measure.__name__}-{digest(card, repr(arguments))}.json")
        if not path.exists():
            path.write_text(json.dumps(measure(model, *arguments)))
        return json.loads(path.read_text())

    return known
