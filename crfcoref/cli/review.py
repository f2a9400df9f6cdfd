"""`crfcoref review` and `crfcoref agree`."""

from __future__ import annotations

import gc
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from crfcoref.cli.options import AsJson, Encoding, From
from crfcoref.formats import ReadOptions
from crfcoref.outputs.guard import Guard
from crfcoref.view.tables import table
from crfcoref.view.terminal import printable

if TYPE_CHECKING:
    from crfcoref.review.opening import Reviewed
    from crfcoref.review.server import ReviewServer

Texts = Annotated[Path | None, Option("--raw", metavar="DIR", help="The texts of a CDC XML file.")]


def review(
    files: Annotated[
        list[Path],
        Argument(
            metavar="CORPUS...", help="The output of tag or link, or several reviews of links to settle."
        ),
    ],
    save: Annotated[
        Path | None, Option(metavar="FILE.review", help="Where decisions go, in place of CORPUS.review.")
    ] = None,
    chains: Annotated[bool, Option("--chains", help="Correct the chains even of a linked corpus.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="By default, any free one.", show_default=False)] = 0,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    from_: From = None,
    encoding: Encoding = "utf-8",
    raw: Texts = None,
) -> None:
    """Correct a tagged corpus's chains, or a linked one's entities, in the browser.

    Each decision is saved at once in a file of its own. Any command reads that file as the corrected corpus.
    """
    import webbrowser
    from threading import Thread

    from crfcoref.review.opening import Reviewed

    reviewed = Reviewed(files, from_, ReadOptions(encoding, raw=raw), save, chains)
    path = reviewed.journal().path
    with Guard(path, updates=True), _open_server(reviewed, port) as server:
        print(printable(f"Decisions are saved in {path}. Stop with Ctrl+C."), file=sys.stderr)
        print(server.url, flush=True)
        if browser:
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def _open_server(reviewed: Reviewed, port: int) -> ReviewServer:
    from crfcoref.review.server import ReviewServer

    # The corpus stays for good. Searching it for cycles would slow the start, and a key now and then.
    gc.disable()
    try:
        return ReviewServer(reviewed.open, reviewed.files, port)
    finally:
        gc.freeze()
        gc.enable()


def agree(
    files: Annotated[
        list[Path], Argument(metavar="REVIEW...", help="Reviews or annotated files of one corpus.")
    ],
    as_json: AsJson = False,
    from_: From = None,
    encoding: Encoding = "utf-8",
    raw: Texts = None,
) -> None:
    """Measure how far reviewers agree: Krippendorff's alpha with Passonneau's distance."""
    from crfcoref.review.agreement import RELIABLE, alpha, cases, shared_places
    from crfcoref.review.chains.comparison import Comparison
    from crfcoref.review.opening import Reviewed

    reviewed = Reviewed(files, from_, ReadOptions(encoding, raw=raw))
    chains = Comparison(reviewed.documents()) if reviewed.has_chain_review else None
    verdicts = chains.verdicts() if chains else list(reviewed.verdicts().values())
    value, disputes = alpha(verdicts), [case for case in cases(verdicts) if case.is_disputed]
    counts = {
        "reviewers": len(verdicts),
        "mentions" if chains else "references": len(shared_places(verdicts)),
    }
    if chains:
        speakers = chains.speakers()
        counts |= {
            "documents": len(chains.versions),
            "quotations": len(speakers),
            "same_speaker": sum(speakers),
        }
    counts["differences"] = len(disputes)
    if as_json:
        print(json.dumps({"alpha": value, **counts}))
        return
    rows = [(name.replace("_", " "), f"{count:,}") for name, count in counts.items()]
    print(table([*rows, ("alpha", f"{value:.3f}")]))
    if value < RELIABLE:
        print(f"Under {RELIABLE}, the links are unreliable.")
    if chains:
        for case in disputes:
            print(printable("\n".join(["", *chains.describe(case)])))
    elif disputes:
        print("To see and settle the differences, give the same files to: crfcoref review")
