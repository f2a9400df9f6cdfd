"""`crfcoref review` and `crfcoref agree`."""

from __future__ import annotations

import json
import logging
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfcoref.cli.options import AsJson, Encoding, From
from crfcoref.crossdoc.formats.linked import Place
from crfcoref.crossdoc.formats.review import ENDING, Journal, read_journal, review_of
from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read
from crfcoref.outputs.guard import Guard
from crfcoref.view.tables import table
from crfcoref.view.terminal import printable

log = logging.getLogger(__name__)

Texts = Annotated[Path | None, Option("--raw", metavar="DIR", help="The texts of a CDC XML file.")]


def review(
    files: Annotated[
        list[Path],
        Argument(metavar="LINKED...", help="A linked corpus, or several reviews of one to settle."),
    ],
    save: Annotated[
        Path | None, Option(metavar=f"FILE{ENDING}", help=f"Where decisions go, in place of LINKED{ENDING}.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="By default, any free one.", show_default=False)] = 0,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    from_: From = None,
    encoding: Encoding = "utf-8",
    raw: Texts = None,
) -> None:
    """Split and merge the entities of a linked corpus, in the browser.

    Each decision is saved at once in a file of its own. Any command reads that file as the corrected corpus.
    """
    import webbrowser
    from threading import Thread

    from crfcoref.crossdoc.review.api import Api
    from crfcoref.crossdoc.review.desk import Desk
    from crfcoref.crossdoc.review.server import ReviewServer

    options = ReadOptions(encoding, raw=raw)
    journal = _journal(files, save, from_, options)
    reviewers = _verdicts(files, from_, options) if len(files) > 1 else None
    with Guard(journal.path, updates=True), ReviewServer(Api(Desk(journal), reviewers), port) as server:
        print(printable(f"Decisions are saved in {journal.path}. Stop with Ctrl+C."), file=sys.stderr)
        print(server.url, flush=True)
        if browser:
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def _journal(files: list[Path], save: Path | None, format: str | None, options: ReadOptions) -> Journal:
    first = files[0]
    if not first.exists():
        raise InputError(f"{first}: no such file or folder")
    base = read_journal(first) if first.suffix == ENDING else Journal(first, first, format, options)
    if len(files) == 1 and first.suffix == ENDING and save:
        raise InputError(f"{first} is a review already. Open it without --save, or copy it first.")
    path = save or review_of(base.corpus if len(files) > 1 else first)
    if path.suffix != ENDING:
        raise InputError(f"{path}: the name of a review must end in {ENDING}")
    if len(files) > 1 and path.resolve() in [review_of(file).resolve() for file in files]:
        raise InputError(f"{path} is one of the reviews to settle. Name a new one with --save.")
    if not path.absolute().parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    journal = read_journal(path) if path.exists() else Journal(path, base.corpus, base.format, base.options)
    if journal.corpus.resolve() != base.corpus.resolve():
        raise InputError(f"{path} is a review of {journal.corpus}. Name another file with --save.")
    return journal


def _verdicts(files: list[Path], format: str | None, options: ReadOptions) -> dict[str, dict[Place, str]]:
    """Return each file's entities, under a short name for its reviewer."""
    from crfcoref.crossdoc.agreement import shared_places, verdict_of

    names = (
        [file.stem for file in files] if len({file.stem for file in files}) == len(files) else map(str, files)
    )
    verdicts = {
        name: verdict_of(read(file, None if file.suffix == ENDING else format, options))
        for name, file in zip(names, files, strict=True)
    }
    shared = len(shared_places(list(verdicts.values())))
    if left_out := len(set().union(*verdicts.values())) - shared:
        log.warning("%d reference(s) are not in every file, and are left out of the comparison", left_out)
    return verdicts


def agree(
    files: Annotated[
        list[Path], Argument(metavar="REVIEW...", help="Reviews or linked files of one corpus.")
    ],
    as_json: AsJson = False,
    from_: From = None,
    encoding: Encoding = "utf-8",
    raw: Texts = None,
) -> None:
    """Measure how far reviewers agree: Krippendorff's alpha with Passonneau's distance."""
    from crfcoref.crossdoc.agreement import RELIABLE, alpha, cases, shared_places

    verdicts = list(_verdicts(files, from_, ReadOptions(encoding, raw=raw)).values())
    value, differences = alpha(verdicts), sum(case.is_disputed for case in cases(verdicts))
    counts = {
        "reviewers": len(verdicts),
        "references": len(shared_places(verdicts)),
        "differences": differences,
    }
    if as_json:
        print(json.dumps({"alpha": value, **counts}))
        return
    print(table([*((name, f"{count:,}") for name, count in counts.items()), ("alpha", f"{value:.3f}")]))
    if value < RELIABLE:
        print(f"Under {RELIABLE}, the links are unreliable.")
    if differences:
        print("To see and settle the differences, give the same files to: crfcoref review")
