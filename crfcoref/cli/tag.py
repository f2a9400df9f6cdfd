"""`crfcoref tag` and `crfcoref resolve`."""

from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from crfcoref.cli.options import Encoding, From, IdField, Inputs, Output, Quiet, Raw, TextField, To
from crfcoref.cli.sequence import tag_columns
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import FORMATS, Format, ReadOptions, format_of, text
from crfcoref.formats.cast import read_cast
from crfcoref.formats.json import lines as jsonl
from crfcoref.formats.source import Source
from crfcoref.jobs.runs import run
from crfcoref.jobs.streams import STANDARD_OUTPUT, VIEW, Destination, input_files, to_terminal
from crfcoref.outputs.guard import Guard
from crfcoref.pipeline import Options
from crfcoref.tagger import Tagger

_SOME_LEFT_OUT = 3


class Origin(str, Enum):
    predict = "predict"
    given = "given"


Lang = Annotated[str, Option(metavar="CODE", help="The text's language, which picks a shipped model.")]
Model = Annotated[str | None, Option(metavar="DIR", help="A model's folder or name, in place of --lang.")]
Linker = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The method that links mentions: default, sieve[:FILE], rule-weight[:FILE], "
        "mention-pair[:PAIRS][:best|closest], entity-mention, mention-ranking, "
        "antecedent-tree or tournament.",
    ),
]
Cast = Annotated[Path | None, Option(metavar="FILE", help="Known characters, as JSON or a characters table.")]
Syntax = Annotated[Origin, Option(help="Predict tags and trees, or use those in the input.")]
Mentions = Annotated[Origin, Option(help="Find the mentions, or link those in the input.")]
Jobs = Annotated[
    int, Option("--jobs", "-j", min=0, max=256, metavar="N", help="Processes; 0 for one a core.")
]
Resume = Annotated[bool, Option("--resume", help="Go on from where the same command stopped.")]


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
    jobs: Jobs = 1,
    resume: Resume = False,
    quiet: Quiet = False,
) -> None:
    """Find pronouns' antecedents and coreference chains.

    A terminal gets a readable view, and a pipe JSON Lines.
    """
    if model and _is_labeller(model):
        with Guard(output):
            tag_columns(model, inputs, output, to, encoding)
        return
    if not to and (to_terminal(output) or format_of(Path(output)) is FORMATS["text"]):
        to = VIEW
    destination = Destination(output, to, quiet=quiet)
    if destination.format.output == "corpus":
        raise InputError(f"{destination.format.name} holds links across documents. Use crfcoref link.")
    reading = ReadOptions(encoding, text_field, id_field, foreign_fields=mentions is Origin.predict, raw=raw)
    with_tokens = tokens and destination.format.name in ("jsonl", "parquet")
    render = partial(jsonl.render, with_tokens=True) if with_tokens else None
    with _guard(output, cast, linker):
        files = input_files(inputs, from_, reading)
        options = _options(files, syntax, mentions, cast)
        tagger = Tagger.load(model or lang, stages=stages, linker=linker)
        if not run(files, tagger, options, destination, render, jobs=jobs, resume=resume):
            raise Exit(_SOME_LEFT_OUT)


def resolve(
    inputs: Inputs = None,
    output: Output = STANDARD_OUTPUT,
    from_: From = None,
    to: Annotated[str | None, Option("--to", metavar="FORMAT", help="text, jsonl, csv or parquet.")] = None,
    threshold: Annotated[
        float | None,
        Option(
            min=0.0, max=1.0, help="Leave a pronoun alone below this confidence. By default, the model's own."
        ),
    ] = None,
    descriptions: Annotated[
        bool, Option("--rewrite-descriptions", help='Also put names for phrases such as "the company".')
    ] = False,
    speakers: Annotated[bool, Option("--rewrite-speakers", help='Also put names for "I" and "you".')] = False,
    lang: Lang = "en",
    model: Model = None,
    linker: Linker = None,
    cast: Cast = None,
    syntax: Syntax = Origin.predict,
    mentions: Mentions = Origin.predict,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
    jobs: Jobs = 1,
    resume: Resume = False,
    quiet: Quiet = False,
) -> None:
    """Rewrite text with pronouns replaced by their referents.

    Text, HTML, DOCX and PDF give plain text. Other input gives JSON Lines, with each edit.
    """
    reading = ReadOptions(encoding, text_field, id_field, foreign_fields=mentions is Origin.predict)
    with _guard(output, cast, linker):
        files = input_files(inputs, from_, reading)
        plain = all(format.prose for _, format in files)
        destination = Destination(output, to, default="text" if plain else "jsonl", quiet=quiet)
        if to == VIEW or destination.format.name not in ("text", "jsonl", "csv", "parquet"):
            name = to or destination.format.name
            raise InputError(f"resolve writes text, jsonl, csv or parquet. For {name}, use crfcoref tag.")
        options = _options(files, syntax, mentions, cast)
        options = replace(options, rewrite_descriptions=descriptions, rewrite_speakers=speakers)
        tagger = Tagger.load(model or lang, stages=["coref"], linker=linker)
        as_text = destination.format is FORMATS["text"]
        render = partial(_resolved_text if as_text else jsonl.render_resolved, threshold=threshold)
        if not run(files, tagger, options, destination, render, jobs=jobs, resume=resume):
            raise Exit(_SOME_LEFT_OUT)


def _guard(output: str, cast: Path | None, linker: str | None) -> Guard:
    rules = (linker or "").partition(":")[2]
    return Guard(output, [cast, Path(rules) if rules else None])


def _is_labeller(model: str) -> bool:
    from crfcoref.sequence.labeller import is_labeller

    return is_labeller(model)


def _options(
    files: list[tuple[Source, Format]], syntax: Origin, mentions: Origin, cast: Path | None
) -> Options:
    for source, format in files:
        if mentions is Origin.given and format.prose:
            raise InputError(f"{source}: plain text has no mentions to give. Name its format with --from.")
    return Options(syntax.value, mentions.value, read_cast(cast) if cast else ())


def _resolved_text(document: Document, number: int, *, threshold: float | None) -> str:
    return text.render(replace(document, text=document.resolved(threshold=threshold)), number)
