"""Leave each genre of GUM out of the discourse stages' training, and score them on that genre from raw text.

The comparison is the same stages trained on every genre, and scored on the same documents.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from common import corpus, show
from threadpoolctl import threadpool_limits

from crfcoref import Document, Tagger
from crfcoref.encoder.keeping import keeping_encodings
from crfcoref.model import Model
from crfcoref.scoring import score
from crfcoref.stages import STAGES
from crfcoref.training.evaluation import percentages
from crfcoref.training.folds import copied, load_folds, with_predicted_syntax
from crfcoref.training.stage import Run, train_group
from crfcoref.training.stages import GROUPS, read_templates, stages_of
from crfcoref.training.train import train

METRICS = ("connectives", "sense3", "both_args", "relation", "implicit")


def genre(document: Document) -> str:
    return document.id.split("_")[1] if document.id.startswith("GUM_") else ""


@cache
def parsed_corpus(base: str, folds: Path | None) -> tuple[Model, list[Document]]:
    model = Model.load(base)
    return model, with_predicted_syntax(corpus("@gum-train", "@sample-connectives"), load_folds(model, folds))


def responses(options: argparse.Namespace, left_out: list[str]) -> dict[str, Document]:
    """Train without some genres, and tag their documents. With none left out, tag all."""
    with threadpool_limits(1), keeping_encodings():
        base, documents = parsed_corpus(options.base, options.folds)
        stages = [name for name in stages_of("discourse") if name != "relation-confidence"]
        templates = read_templates(stages, "en", None, encoder=bool(base.encoder))
        run = Run(copied(base), templates, [one for one in documents if genre(one) not in left_out])
        train_group(run, GROUPS["discourse"], [STAGES[name] for name in stages], later_groups=False)
        model = run.model
        if options.front_end:
            trees = [one for one in corpus("@gum-train", "@ewt") if genre(one) not in left_out]
            model = train("tags,parser,deprels", trees, model)
        texts = [
            Document(one.text, one.id)
            for one in corpus(*options.test)
            if genre(one) in left_out or not left_out
        ]
        return {one.id: relations_alone(one) for one in Tagger(model, stages=["implicit"]).pipe(texts)}


def relations_alone(document: Document) -> Document:
    return Document(document.text, document.id, relations=document.relations)


def row(name: str, key: list[Document], *found: dict[str, Document]) -> list[str]:
    figures = [percentages(score(key, [one[document.id] for document in key])) for one in found]
    return [name, *(" / ".join(f"{one.get(metric, 0):.1f}" for one in figures) for metric in METRICS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genres", nargs="*", help="by default all")
    parser.add_argument("--test", nargs="+", default=["@gum-dev"])
    parser.add_argument("--base", default="en", help="the model whose front end is used")
    parser.add_argument("--folds", type=Path, help="its folds, so that training sees held-out trees")
    parser.add_argument("--front-end", action="store_true", help="train the parser without the genre too")
    parser.add_argument("--together", type=int, default=1, metavar="N", help="leave out so many at a time")
    parser.add_argument("--each", action="store_true", help="give each genre a row")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    key = list(map(relations_alone, corpus(*options.test)))
    genres = options.genres or sorted(set(map(genre, key)))
    count = -(-len(genres) // options.together)
    groups = [genres[at::count] for at in range(count)]
    with ProcessPoolExecutor(options.jobs) as pool:
        seen, *parts = pool.map(partial(responses, options), [[], *groups])
    unseen = {id: document for part in parts for id, document in part.items()}
    rows = [row(name, [one for one in key if genre(one) == name], seen, unseen) for name in genres]
    mean = row("all", [one for one in key if one.id in unseen], seen, unseen)
    show(("in training / left out", *METRICS), [*rows * options.each, mean])


if __name__ == "__main__":
    main()
