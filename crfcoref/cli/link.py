"""`crfcoref link`."""

import os
from contextlib import nullcontext
from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Option

from crfcoref.cli.options import Encoding, From, IdField, Inputs, Output, Quiet, Raw, TextField, To
from crfcoref.cli.tag import Jobs, Lang, Model
from crfcoref.errors import InputError
from crfcoref.formats import Format, ReadOptions
from crfcoref.formats.source import Source
from crfcoref.jobs.progress import Progress
from crfcoref.jobs.streams import STANDARD_OUTPUT, Destination, input_files, to_terminal
from crfcoref.outputs.guard import Guard


class Method(str, Enum):
    learned = "learned"
    exact = "exact"
    tfidf = "tfidf"


def link(
    inputs: Inputs = None,
    output: Output = STANDARD_OUTPUT,
    from_: From = None,
    to: To = None,
    add_to: Annotated[
        Path | None, Option(metavar="EARLIER", help="A result to extend. Its ids and its review are kept.")
    ] = None,
    method: Annotated[Method, Option(help="The learned linker, or a baseline.")] = Method.learned,
    threshold: Annotated[
        float | None, Option(help="Higher joins fewer references.", show_default=False)
    ] = None,
    every_mention: Annotated[
        bool, Option("--every-mention", help="Link descriptions and pronouns too, within each story.")
    ] = False,
    lang: Lang = "en",
    model: Model = None,
    weights: Annotated[str, Option(metavar="DIR", help="A linker that you trained.")] = "crossdoc",
    jobs: Jobs = 1,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
    raw: Raw = None,
    quiet: Quiet = False,
) -> None:
    """Give each person, organisation and place one id across documents.

    Raw text is tagged first. OUT.jsonl gets the documents, OUT.csv a table of entities, OUT.xml CDC XML.
    """
    from crfcoref.crossdoc.linker import Linker
    from crfcoref.jobs.workers import Workers
    from crfcoref.review.journal import ENDING, review_of
    from crfcoref.review.reading import read_reviewed

    as_table = to == "csv" or (not to and to_terminal(output))
    destination = Destination(output, "entities" if as_table else to, table="entities", quiet=True)
    review = review_of(Path(output))
    continued = add_to and review_of(add_to).resolve() == review.resolve()
    if output != STANDARD_OUTPUT and review.exists() and not continued:
        raise InputError(
            f"{output} has a review, {review.name}. "
            f"Keep its decisions with --add-to {output}, or choose another path."
        )
    options = ReadOptions(encoding, text_field, id_field, foreign_fields=True, raw=raw)
    linker = Linker(
        model or lang, method=method.value, weights=weights, threshold=threshold, every_mention=every_mention
    )
    updates = bool(continued) and Path(output).suffix != ENDING
    with (
        Guard(output, [add_to and review_of(add_to)], updates=updates),
        Workers(jobs or os.cpu_count() or 1) if jobs != 1 else nullcontext() as executor,
        Progress(shown=not (quiet or to_terminal(output))) as progress,
    ):
        files = _each_once(input_files(inputs, from_, options), add_to)
        earlier = read_reviewed(add_to, options=ReadOptions(raw=raw)) if add_to else ()
        documents = progress.counted(document for source, format in files for document in format.read(source))
        destination.write(linker.pipe(documents, earlier, executor=executor))


def _each_once(files: list[tuple[Source, Format]], earlier: Path | None) -> list[tuple[Source, Format]]:
    """A file may be named twice, as in "news news/a.txt", and the earlier result may be among the inputs."""
    firsts: dict[Path, tuple[Source, Format]] = {}
    for file in files:
        firsts.setdefault(file[0].path.resolve(), file)
    if earlier:
        firsts.pop(earlier.resolve(), None)
    return list(firsts.values())
