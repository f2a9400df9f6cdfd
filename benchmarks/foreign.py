"""Count the false alarms of the language check, on the unlabelled corpora in each model's language.

Each paragraph of 20 words or more (40 characters, for Chinese)
is judged as a text of its own. It counts as refused if more than half of its tokens are taken for foreign.
Real foreign quotations count as false alarms too.
"""

import argparse
import gzip
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import show

from crfcoref import Document
from crfcoref.corpora.manifest import corpora_root
from crfcoref.languages import CODES
from crfcoref.markup import blanked, verbatim_spans
from crfcoref.model import Model
from crfcoref.syntax.foreign import Foreign
from crfcoref.syntax.pipeline import segment
from crfcoref.syntax.words import Words

BATCH = 2000


def paragraphs(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            text = json.loads(line)["text"]
            text = blanked(text, verbatim_spans(text))
            wrapped = np.quantile([0, *map(len, text.splitlines())], 0.9) < 100
            for part in re.split(r"\n\s*\n" if wrapped else r"\n", text):
                if len(part.split()) >= 20 or len(re.findall("[\u4e00-\u9fff]", part)) >= 40:
                    yield part


def row(code: str, every: int, verbose: bool) -> list[str]:
    model, files = Model.load(code), sorted(corpora_root().glob(f"raw/{code}-*.jsonl.gz"))
    texts, refused, touched = [part for path in files for part in paragraphs(path)][::every], 0, 0
    for start in range(0, len(texts), BATCH):
        tokens = Words(segment([Document(text) for text in texts[start : start + BATCH]], model))
        marks = Foreign(tokens).marks
        shares = np.bincount(tokens.document, marks) / np.bincount(tokens.document).clip(1)
        refused, touched = refused + (shares > 0.5).sum(), touched + (shares > 0).sum()
        for number in shares.nonzero()[0] if verbose else ():
            words = (
                tokens.vocabulary.tokens[at] for at in (marks & (tokens.document == number)).nonzero()[0]
            )
            print(f"{shares[number]:.0%}", " ".join(words)[:160], file=sys.stderr)
    return [f"`{code}`", f"{len(texts):,}", refused, touched - refused]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="judge every Nth paragraph")
    parser.add_argument("--show", action="store_true", help="print the passages")
    options = parser.parse_args()
    rows = (row(code, options.every, options.show) for code in CODES)
    show(("model", "paragraphs", "refused", "with a part left alone"), rows)


if __name__ == "__main__":
    main()
