"""The README's table of the English models, from the measurements of the manual's tables."""

from accuracy import coreference
from common import show
from novels import long_novel
from speed import beside_spacy

MODELS = {
    "en": ("large collections, and a quick start", "none"),
    "en-accurate": ("texts in which every link counts", "500 MB"),
    "en-large": ("hard choices between names", "1,420 MB"),
}


def row(model: str) -> tuple[object, ...]:
    (use, download), (conll, _, _, referent, gap) = MODELS[model], coreference(model)
    ours, theirs = beside_spacy(model, None)["documents"]
    memory = f"{long_novel(model)['megabytes'] / 1000:.1f} GB"
    return f"`{model}`", use, conll, referent, gap, f"{ours / theirs:.2g}", memory, download


if __name__ == "__main__":
    head = ("model", "pick it for", "CoNLL", "referent", "GAP", "speed", "memory for a novel", "download")
    show(head, map(row, MODELS), text_columns=2)
