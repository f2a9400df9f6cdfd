"""`crfcoref tag` and `crfcoref resolve`."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from crfcoref.cli.options import Encoding, From, IdField, Inputs, Output, Quiet, Raw, TextField, To
from crfcoref.cli.streams import STANDARD_OUTPUT, VIEW, Destination, input_files, read_all, to_terminal
from crfcoref.document import REWRITE_THRESHOLD, Document
from crfcoref.errors import InputError
from crfcoref.formats import FORMATS, ReadOptions, format_of, jsonl, text


class Origin(str, Enum):
    predict = "predict"
    given = "given"


Lang = Annotated[str, Option(metavar="CODE", help="The text's language, which picks a shipped model.")]
Model = Annotated[str | None, Option(metavar="DIR", help="A model's folder or name, in place of --lang.")]
Linker = Annotated[str | None, Option(metavar="NAME", help="The method that links mentions.")]
Cast = Annotated[Path | None, Option(metavar="FILE", help="Known characters: names, aliases and genders.")]
Syntax = Annotated[Origin, Option(help="Predict tags and trees, or use those in the input.")]
Mentions = Annotated[Origin, Option(help="Find the mentions, or link those in the input.")]


def tag(
    inputs: Inputs = None,
    output: Output = STANDARD_OUTPUT,
    from_: From = None,
    to: To = None,
    lang: Lang = "en",
    model: Model = None,
    stages: Annotated[
        str | None, Option(metavar="LIST", help="Run only these stages, separated by commas.")
    ] = None,
    linker: Linker = None,
    cast: Cast = None,
    syntax: Syntax = Origin.predict,
    mentions: Mentions = Origin.predict,
    tokens: Annotated[bool, Option("--tokens", help="Add tokens, tags and trees to JSON Lines.")] = False,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
    raw: Raw = None,
    quiet: Quiet = False,
) -> None:
    """Find pronouns' antecedents and coreference chains.

    A terminal gets a readable view, and a pipe JSON Lines.
    """
    if not to and (to_terminal(output) or format_of(Path(output)) is FORMATS["text"]):
        to = VIEW
    destination = Destination(output, to, quiet=quiet)
    options = ReadOptions(encoding, text_field, id_field, foreign_fields=mentions is Origin.predict, raw=raw)
    documents = read_all(input_files(inputs, from_, options, output))
    names = None if stages is None else stages.replace(",", " ").split()
    tagged = _tagged(documents, model or lang, names, linker, cast, syntax, mentions)
    with_tokens = tokens and destination.format is FORMATS["jsonl"]
    destination.write(tagged, partial(jsonl.render, with_tokens=True) if with_tokens else None)


def resolve(
    inputs: Inputs = None,
    output: Output = STANDARD_OUTPUT,
    from_: From = None,
    to: Annotated[str | None, Option("--to", metavar="FORMAT", help="text, or jsonl with the edits.")] = None,
    threshold: Annotated[
        float, Option(min=0.0, max=1.0, help="Leave a pronoun alone below this confidence.")
    ] = REWRITE_THRESHOLD,
    lang: Lang = "en",
    model: Model = None,
    linker: Linker = None,
    cast: Cast = None,
    syntax: Syntax = Origin.predict,
    mentions: Mentions = Origin.predict,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
    quiet: Quiet = False,
) -> None:
    """Rewrite text with pronouns replaced by their referents.

    Plain text gives plain text. Other input gives JSON Lines, with each edit.
    """
    options = ReadOptions(encoding, text_field, id_field, foreign_fields=mentions is Origin.predict)
    files = input_files(inputs, from_, options, output)
    plain = all(format is FORMATS["text"] for _, format in files)
    destination = Destination(output, to, default="text" if plain else "jsonl", quiet=quiet)
    if to == VIEW or destination.format.name not in ("text", "jsonl"):
        raise InputError(
            f"resolve writes text or jsonl. For {to or destination.format.name}, use crfcoref tag."
        )

    def render(document: Document, number: int) -> str:
        if destination.format is FORMATS["jsonl"]:
            return jsonl.render_resolved(document, threshold)
        return text.render(replace(document, text=document.resolved(threshold=threshold)), number)

    destination.write(_tagged(read_all(files), model or lang, None, linker, cast, syntax, mentions), render)


def _tagged(
    documents: Iterator[Document],
    model: str,
    stages: list[str] | None,
    linker: str | None,
    cast: Path | None,
    syntax: Origin,
    mentions: Origin,
) -> Iterator[Document]:
    from crfcoref.tagger import Tagger

    options: dict[str, Any] = {"syntax": syntax.value, "mentions": mentions.value}
    if cast:
        from crfcoref.coref.cast import read_cast

        options["cast"] = read_cast(cast)
    return Tagger.load(model, stages=stages, linker=linker).pipe(documents, **options)
