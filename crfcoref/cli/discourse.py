"""`crfcoref score-discourse`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument

from crfcoref.cli.options import AsJson, Encoding, From, Raw
from crfcoref.cli.tag import Lang, Model
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read


def score_discourse(
    key: Annotated[
        list[Path], Argument(metavar="KEY...", help="Gold relations, best with trees: files or folders.")
    ],
    lang: Lang = "en",
    model: Model = None,
    as_json: AsJson = False,
    from_: From = None,
    encoding: Encoding = "utf-8",
    raw: Raw = None,
) -> None:
    """Score a model's discourse stages in the three published settings.

    They are gold trees with gold input to each step, gold trees with errors passed on, and raw text.
    """
    from crfcoref import model as models
    from crfcoref import scoring
    from crfcoref.discourse.gold import signalled
    from crfcoref.discourse.settings import responses
    from crfcoref.scoring.figures import headline
    from crfcoref.view.tables import table

    # Only relations are scored, and documents are paired by their order.
    options = ReadOptions(encoding, raw=raw)
    gold = [
        Document(document.text, tokens=document.tokens, relations=document.relations)
        for path in key
        for document in read(path, from_, options)
    ]
    if not any(map(signalled, gold)):
        raise InputError(f"{key[0]}: the key has no explicit relations. Name its format with --from.")
    found = responses(gold, models.Model.load(model or lang))
    figures = {setting: scoring.score(gold, response).figures for setting, response in found.items()}
    if "gold_input" in figures:
        # The first step has no input but the trees.
        figures["gold_input"]["connectives"] = figures["gold_trees"]["connectives"]
    rows = [
        [metric, *(f"{100 * column[metric][headline(metric)]:.2f}" for column in figures.values())]
        for metric in next(iter(figures.values()))
    ]
    header = ["", *(setting.replace("_", " ") for setting in figures)]
    print(json.dumps(figures) if as_json else table([header, *rows]), flush=True)
