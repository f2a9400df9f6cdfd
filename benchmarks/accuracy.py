"""Score the shipped models from raw text, on held-out parts of the corpora under $CRFCOREF_CORPORA."""

import argparse

from common import ENGLISH, corpus, remembered, show

from crfcoref import Document, Tagger
from crfcoref.coref.linkers import NAMES
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.scoring import Settings
from crfcoref.training.evaluation import layer_scores, percentages

PAIRINGS = ("soon", "martschat", "fonseca1")
SAME_TEXTS = {"@ontogum-test": ("@ontogum-test", "@gum-test"), "@gum-test": ("@ontogum-test", "@gum-test")}
"""GUM and OntoGUM annotate the same texts, which are tagged once."""
LANGUAGES = {
    "pt": {
        "@bosque-test": ("Bosque", "tokens", "tags", "las"),
        "@corref-test": ("Corref-PT", "conll"),
        "@pt-pronouns-dev": ("the labelled pronouns", "antecedent", "referent"),
        "@parcor-test": ("ParCorFull", "antecedent", "referent"),
        "@crpc-test": ("CRPC", "connectives", "sense2", "arg1", "arg2"),
    },
    "zh": {
        "@gsd-test": ("GSDSimp", "tokens", "tags", "las"),
        "@mmc-test": ("MMC", "conll"),
        "@zh-pronouns-dev": ("the labelled pronouns", "antecedent", "referent"),
        "@tedcdb-test": ("TED-CDB", "connectives", "sense2", "arg1", "arg2"),
    },
}


@remembered
@keeping_encodings()
def scored(model: str, parts: tuple[str, ...], linker: str | None) -> dict[str, dict[str, float]]:
    keys = {part: corpus(part) for part in parts}
    texts = list(dict.fromkeys(document.text for key in keys.values() for document in key))
    tagger = Tagger.load(model, stages="coref" if linker else "all", linker=linker)
    found = dict(zip(texts, tagger.pipe(map(Document, texts)), strict=True))
    layers, settings = ("syntax", "coref", "discourse"), Settings(singletons=False)
    return {
        part: {
            metric: figure
            for scores in layer_scores(key, [found[one.text] for one in key], layers, settings).values()
            for metric, figure in percentages(scores).items()
        }
        for part, key in keys.items()
    }


def figures(model: str, part: str, *metrics: str, linker: str | None = None) -> list[float]:
    found = scored(model, SAME_TEXTS.get(part, (part,)), linker)[part]
    return [found[metric] for metric in metrics]


def coreference(model: str, linker: str | None = None) -> list[float]:
    return [
        *figures(model, "@ontogum-test", "conll", linker=linker),
        *figures(model, "@gum-test", "anaphoricity", "antecedent", "referent", linker=linker),
        *figures(model, "@gap-validation", "gap", linker=linker),
    ]


def english() -> None:
    show(
        ("model", "tags", "LAS", "CoNLL", "anaphoricity", "antecedent", "referent", "GAP"),
        (
            (f"`{model}`", *figures(model, "@gum-test", "tags", "las"), *coreference(model))
            for model in ENGLISH
        ),
    )


def discourse() -> None:
    metrics = ("connectives", "sense2", "sense3", "arg1", "arg2", "both_args", "relation", "implicit")
    show(("model", *metrics), ((f"`{model}`", *figures(model, "@gum-test", *metrics)) for model in ENGLISH))


def linkers() -> None:
    names = (*NAMES, *(f"mention-pair:{pairing}" for pairing in PAIRINGS))
    show(
        ("linker", "CoNLL", "anaphoricity", "antecedent", "referent", "GAP"),
        ((f"`{name}`", *coreference("en", name)) for name in names),
    )


def language(code: str) -> None:
    models = (code, f"{code}-accurate")
    rows = (
        (
            title,
            ", ".join(metrics),
            *(", ".join(f"{x:.1f}" for x in figures(m, part, *metrics)) for m in models),
        )
        for part, (title, *metrics) in LANGUAGES[code].items()
    )
    show(("held-out part of", "figures", *(f"`{model}`" for model in models)), rows, text_columns=2)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (english, discourse, linkers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=[*tables, *LANGUAGES])
    name = parser.parse_args().table
    language(name) if name in LANGUAGES else tables[name]()
