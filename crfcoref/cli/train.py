"""`crfcoref train`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfcoref.cli.options import Encoding, From, Quiet, Raw
from crfcoref.cli.streams import input_files, read_all
from crfcoref.formats import ReadOptions


def train(
    stage: Annotated[str, Argument(help="all, syntax, coref, discourse, lexicon, or stages with commas.")],
    corpus: Annotated[list[Path], Argument(metavar="CORPUS...", help="Annotated files or folders.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The new model's folder.")],
    templates: Annotated[
        Path | None, Option(metavar="PATH", help="One stage's template file, or a folder of <stage>.tpl.")
    ] = None,
    base: Annotated[
        str | None, Option(metavar="MODEL", help="The model that supplies the other stages.")
    ] = None,
    lang: Annotated[
        str, Option(metavar="CODE", help="The language, whose model is the default base.")
    ] = "en",
    extra: Annotated[
        list[str] | None,
        Option(metavar="[FORMAT:]CORPUS", help="A partly labelled corpus, such as LitBank or GAP."),
    ] = None,
    folds: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the cross-validation's models here.")
    ] = None,
    encoder: Annotated[
        Path | None, Option(metavar="DIR", help="For lexicon: RoBERTa, for word clusters.")
    ] = None,
    from_: From = None,
    encoding: Encoding = "utf-8",
    raw: Raw = None,
    quiet: Quiet = False,
) -> None:
    """Train some stages, or all, on an annotated corpus."""
    from crfcoref.formats import FORMATS
    from crfcoref.model import Model, check_destination
    from crfcoref.training.train import train as train_model

    logging.getLogger("crfcoref").setLevel(logging.WARNING if quiet else logging.INFO)
    check_destination(output)
    if stage == "lexicon":
        from crfcoref.training.lexicon import lexicon_model

        lexicon_model(corpus[0], encoder).save(output)
        return
    options = ReadOptions(encoding, raw=raw)
    partial = []
    for name in extra or []:
        format, _, path = name.partition(":")
        partial += (
            input_files([Path(path)], format, options)
            if format in FORMATS
            else input_files([Path(name)], None, options)
        )
    documents = list(read_all(input_files(corpus, from_, options)))
    model = train_model(
        stage,
        documents,
        Model.load(base or lang),
        templates=templates,
        extra=list(read_all(partial)),
        folds=folds,
    )
    model.save(output)
