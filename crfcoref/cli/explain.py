"""`crfcoref explain`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Option

from crfcoref.cli.options import AsJson, Encoding, From, IdField, Inputs, TextField
from crfcoref.cli.sequence import column_files
from crfcoref.document import Document, Pronoun, Relation
from crfcoref.errors import InputError, suggestion
from crfcoref.formats import ReadOptions
from crfcoref.jobs.streams import input_files, read_all
from crfcoref.view.terminal import printable

Report = tuple[str, Any]
"""As text, and for JSON."""

T = TypeVar("T", bound=Pronoun | Relation)

_REASONS, _FEATURES = 3, 20


def explain(
    inputs: Inputs = None,
    pronoun: Annotated[
        str | None, Option(metavar="WHICH", help="Only this one: her, her:2 for the second, or its offset.")
    ] = None,
    relation: Annotated[
        str | None,
        Option(metavar="WHICH", help="A relation: but, but:2, its offset, implicit, implicit:2, or all."),
    ] = None,
    id: Annotated[str | None, Option("--id", metavar="ID", help="Only the document with this id.")] = None,
    columns: Annotated[
        str | None, Option(metavar="STAGE", help="List what the stage's templates can read.")
    ] = None,
    features: Annotated[
        str | None, Option(metavar="STAGE", help="List its heaviest features in INPUT, or in the sample.")
    ] = None,
    templates: Annotated[
        str | None, Option(metavar="STAGE", help="Print the templates that it was trained with.")
    ] = None,
    top: Annotated[
        int | None,
        Option(min=1, metavar="N", help=f"Show N reasons ({_REASONS}), or N features ({_FEATURES})."),
    ] = None,
    lang: Annotated[str, Option(metavar="CODE", help="The language, which picks a shipped model.")] = "en",
    model: Annotated[str | None, Option(metavar="DIR", help="A model's folder or name.")] = None,
    linker: Annotated[str | None, Option(metavar="NAME", help="The method that links mentions.")] = None,
    as_json: AsJson = False,
    from_: From = None,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
) -> None:
    """Show why pronouns and relations came out as they did, or what a stage can see and weighs most."""
    if sum(option is not None for option in (pronoun, relation, columns, features, templates)) > 1:
        raise InputError("choose one of --pronoun, --relation, --columns, --features and --templates.")
    if inputs and (columns or templates):
        raise InputError("--columns and --templates take no input.")
    model, options = model or lang, ReadOptions(encoding, text_field, id_field, foreign_fields=True)
    documents = _documents(inputs, from_, options, id)
    if columns is not None:
        reports = iter([_columns(columns)])
    elif templates is not None:
        reports = iter([_templates(templates, model)])
    elif features is not None:
        reports = iter([_features(features, model, linker, top or _FEATURES, inputs, documents, options)])
    elif relation is not None:
        reports = _relations(documents, relation, model, top or _REASONS)
    else:
        reports = _pronouns(documents, pronoun, model, linker, top or _REASONS)
    for at, (text, data) in enumerate(reports):
        print(json.dumps(data) if as_json else "\n\n" * bool(at) + printable(text), flush=True)


def _documents(
    inputs: list[Path] | None, format: str | None, options: ReadOptions, id: str | None
) -> Iterator[Document]:
    found = False
    for document in read_all(input_files(inputs, format, options)):
        if id in (None, document.id):
            found = True
            yield document
    if id is not None and not found:
        raise InputError(f'the input has no document with the id "{id}".')


def _known(stage: str, stages: list[str], owner: str) -> str:
    if stage not in stages:
        raise InputError(
            f'{owner} no stage named "{stage}".{suggestion(stage, stages)} There are: {", ".join(stages)}.'
        )
    return stage


def _columns(stage: str) -> Report:
    from crfcoref.explain.columns import listings
    from crfcoref.explain.report import columns_report
    from crfcoref.stages import STAGES
    from crfcoref.training.stages import GROUPS, stages_of

    found = listings(STAGES[_known(stage, stages_of(*GROUPS), "there is")].table)
    return columns_report(stage, found), list(map(asdict, found))


def _templates(stage: str, name: str) -> Report:
    from crfcoref.model import Model

    model = Model.load(name)
    text = model[_known(stage, list(model.stages), f"{name} has")].templates.text
    return text.rstrip("\n"), text


def _features(
    stage: str,
    name: str,
    linker: str | None,
    count: int,
    inputs: list[Path] | None,
    documents: Iterator[Document],
    options: ReadOptions,
) -> Report:
    from crfcoref.explain.report import weights_report
    from crfcoref.explain.weights import heaviest_features, heaviest_in_columns
    from crfcoref.model import Model
    from crfcoref.sequence.files import read_blocks
    from crfcoref.sequence.labeller import Labeller, is_labeller
    from crfcoref.training.corpora import corpus_files, read_files

    model = Model.load(name)
    _known(stage, list(model.stages), f"{name} has")
    if is_labeller(name):
        labeller = Labeller.load(name)
        widths = [labeller.width, labeller.width + 1]
        blocks = [block for source in column_files(inputs, options) for block in read_blocks(source, widths)]
        heaviest = heaviest_in_columns(labeller, [block.cells(labeller.width) for block in blocks], count)
    else:
        texts = documents if inputs else read_files(corpus_files(["@sample-train", "@sample-test"]))
        heaviest = heaviest_features(model, stage, texts, count, linker)
    if not heaviest.seen:
        raise InputError(f"none of the features of {stage} occurs in the input. Name a text that it runs on.")
    return weights_report(stage, heaviest), list(map(asdict, heaviest.features))


def _pronouns(
    documents: Iterator[Document], which: str | None, name: str, linker: str | None, count: int
) -> Iterator[Report]:
    from crfcoref.explain import explain_pronouns
    from crfcoref.explain.report import pronoun_report
    from crfcoref.model import Model

    def chosen(tagged: Document) -> list[Pronoun]:
        return _chosen(tagged.pronouns, which, lambda pronoun: (pronoun.text,))

    model, found = Model.load(name), False
    for document in documents:
        for case in explain_pronouns(model, document, chosen, reasons=count, linker=linker):
            found = True
            yield pronoun_report(case), _data(case)
    if which is not None and not found:
        raise InputError(
            f'the input has no third-person pronoun "{which}". Without --pronoun, all are shown.'
        )


def _relations(documents: Iterator[Document], which: str, name: str, count: int) -> Iterator[Report]:
    from crfcoref.explain import explain_relations
    from crfcoref.explain.report import relation_report
    from crfcoref.model import Model

    def chosen(tagged: Document) -> list[Relation]:
        return tagged.relations if which == "all" else _chosen(tagged.relations, which, _relation_names)

    model, found = Model.load(name), False
    implicit = "implicit" in model.stages or which.lower().startswith("implicit")
    for document in documents:
        for case in explain_relations(model, document, chosen, reasons=count, implicit=implicit):
            found = True
            yield relation_report(case), _data(case)
    if which != "all" and not found:
        raise InputError(f'the input has no relation "{which}". With --relation all, all are shown.')


def _relation_names(relation: Relation) -> tuple[str, ...]:
    words = [span.text for span in relation.connective]
    return " ".join(words), *words[:1], relation.type


def _data(case: Any) -> dict[str, Any]:
    data = asdict(replace(case, document=Document("")))
    del data["document"]
    return {"id": case.document.id} | data


def _chosen(items: list[T], which: str | None, names: Callable[[T], tuple[str, ...]]) -> list[T]:
    """Return the item that is asked for by a name, a name and a number, or its offset."""
    if which is None:
        return items
    word, _, number = which.lower().partition(":")
    alike = [item for item in items if word in (*map(str.lower, names(item)), str(item.start))]
    return [item for at, item in enumerate(alike, 1) if str(at) == (number or "1")]
