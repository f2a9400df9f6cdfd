"""`crfcoref train`."""

import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from crfcoref.cli.options import Encoding, From, IdField, Quiet, Raw, TextField
from crfcoref.cli.sequence import column_files
from crfcoref.cli.signals import stopping_at_once
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions
from crfcoref.outputs.guard import Guard, check_writable
from crfcoref.view.tables import table
from crfcoref.view.terminal import printable

log = logging.getLogger(__name__)

_STAGE = "all; syntax, coref, discourse, linkers or crossdoc; stages, with commas; sequence; or lexicon."


def train(
    stage: Annotated[str, Argument(help=_STAGE)],
    corpus: Annotated[
        list[str], Argument(metavar="CORPUS...", help="Annotated files or folders, FORMAT:PATH, or @part.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The new model's folder.")],
    templates: Annotated[
        Path | None, Option(metavar="PATH", help="One stage's template file, or a folder of <stage>.tpl.")
    ] = None,
    base: Annotated[
        str | None, Option(metavar="MODEL", help="The model to adapt, which supplies the other stages.")
    ] = None,
    from_scratch: Annotated[
        bool,
        Option("--from-scratch", help="Start the stages from nothing, and keep them however they score."),
    ] = False,
    lang: Annotated[
        str, Option(metavar="CODE", help="The language, whose model is the default base.")
    ] = "en",
    dev: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="Score the new model on this corpus.")
    ] = None,
    extra: Annotated[
        list[str] | None, Option(metavar="CORPUS", help="A partly labelled corpus, such as LitBank or GAP.")
    ] = None,
    folds: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the cross-validation's models here.")
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME[:LAYERS]", help="A pretrained encoder: a Hugging Face name or a folder."),
    ] = None,
    borrow: Annotated[
        str | None, Option(metavar="MODEL", help="Take coreference stages from another language's model.")
    ] = None,
    unlabelled: Annotated[
        list[str] | None,
        Option(metavar="CORPUS", help="Text for the teacher to label, as more training data."),
    ] = None,
    teacher: Annotated[
        str | None, Option(metavar="MODEL", help="The model that labels it; by default the most accurate.")
    ] = None,
    from_: From = None,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
    raw: Raw = None,
    quiet: Quiet = False,
) -> None:
    """Train some stages, or all, on an annotated corpus.

    "sequence" trains a plain labeller on CRF++ column files.
    """
    from crfcoref.model import Model

    logging.getLogger("crfcoref").setLevel(logging.WARNING if quiet else logging.INFO)
    options = ReadOptions(encoding, text_field, id_field, raw=raw)
    if teacher and not unlabelled:
        raise InputError("--teacher needs text to label: add --unlabelled CORPUS.")
    if stage in ("sequence", "lexicon"):
        _refuse(stage, unlabelled=unlabelled)
    with _guard(output, folds, base, [*corpus, templates, teacher, borrow]):
        if stage == "sequence":
            _refuse(stage, base=base, extra=extra, folds=folds, encoder=encoder, borrow=borrow)
            about = _train_sequence(corpus, dev or [], templates, options, output)
        elif stage == "lexicon":
            _refuse(stage, base=base, extra=extra, folds=folds, dev=dev, templates=templates, borrow=borrow)
            about = _train_lexicon(corpus, Path(encoder) if encoder else None, lang, output)
        else:
            from crfcoref.training.stages import read_templates, stages_named
            from crfcoref.training.teacher import default_teacher, labelled_by
            from crfcoref.training.train import starting_model
            from crfcoref.training.train import train as train_model

            base = base or ("crossdoc" if stage.startswith("crossdoc") else lang)
            start = starting_model(base, borrow=borrow, encoder=encoder)
            if stage != "all":
                # A slip in a name or a template should not wait for the corpus to be read.
                read_templates(stages_named(stage), start.language.code, templates)
            corpora = ((corpus, from_), (dev, from_), (extra, None), (unlabelled, None))
            documents, held_out, partial, texts = _read(options, *corpora)
            if texts:
                partial += labelled_by(Model.load(teacher or default_teacher(start.language.code)), texts)
            with stopping_at_once():
                model = train_model(
                    stage,
                    documents,
                    start,
                    templates=templates,
                    extra=partial,
                    dev=held_out,
                    folds=folds,
                    from_scratch=from_scratch,
                )
            model.save(output)
            before = start.about.get("scores", {})
            about = {
                "scores": {
                    name: new for name, new in model.about["scores"].items() if new is not before.get(name)
                }
            }
    log.info("saved the model in %s", output)
    for group, entry in about.get("scores", {}).items():
        rows = [[metric, f"{value:.2f}"] for metric, value in entry["figures"].items()]
        print(printable(f"{group} on {entry['corpus']}\n{table(rows)}"), flush=True)


def _guard(output: Path, folds: Path | None, base: str | None, inputs: list[str | Path | None]) -> Guard:
    """The `inputs` may be a part of the model that is replaced only if that is the base."""
    from crfcoref.model import own_files
    from crfcoref.training.folds import FOLDS

    models = [output, *(folds / str(at) for at in range(FOLDS) if folds)]
    earlier = [model / file for model in models for file in own_files(model)]
    home = folds and folds.resolve()
    if home and (home.is_file() or home.is_relative_to(output.resolve()) or output.resolve().parent == home):
        raise InputError(f"{folds}: the folds need a folder of their own, apart from the model's.")
    for folder in filter(None, (output, folds and folds / "0")):
        check_writable(folder.resolve().parent)  # a model is put together beside its folder
    paths = [] if base and Path(base).resolve() == output.resolve() else map(Path, filter(None, inputs))
    return Guard(output, [file for path in paths for file in (path, *path.glob("*"))], earlier=earlier)


def _refuse(stage: str, **options: object) -> None:
    for name, value in options.items():
        if value:
            raise InputError(f"train {stage} takes no --{name}.")


def _read(options: ReadOptions, *corpora: tuple[list[str] | None, str | None]) -> list[list[Document]]:
    """Read corpora, each in its format. All are listed first, so that a missing one fails at once."""
    from crfcoref.training.corpora import corpus_files, read_files

    found = []
    for files in [corpus_files(names or [], format, options) for names, format in corpora]:
        if files:
            log.info("reading %s%s", files[0][0], f" and {len(files) - 1:,} more" * (len(files) > 1))
        found.append(read_files(files))
        if files and not any(document.text.strip() for document in found[-1]):
            raise InputError(f"{files[0][0]}: no training data: the corpus is empty.")
    return found


def _train_sequence(
    data: list[str], dev: list[str], templates: Path | None, options: ReadOptions, output: Path
) -> dict[str, Any]:
    from crfcoref.training.sequence import train_on_files

    if templates is None:
        raise InputError("train sequence needs --templates FILE.")
    files, held_out = (
        column_files(list(map(Path, names)), options) if names else [] for names in (data, dev)
    )
    with stopping_at_once():
        labeller = train_on_files(files, templates, held_out)
    labeller.save(output)
    return labeller.about


def _train_lexicon(folders: list[str], encoder: Path | None, lang: str, output: Path) -> dict[str, Any]:
    from crfcoref.training.lexicon.compiling import lexicon_model

    if len(folders) > 1:
        raise InputError("train lexicon takes one folder.")
    model = lexicon_model(Path(folders[0]), encoder, lang)
    model.save(output)
    return model.about
