"""`crfcoref score`."""

import json
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfcoref.cli.options import AsJson, Encoding, From, IdField, Raw, TextField
from crfcoref.document import Document
from crfcoref.errors import InputError
from crfcoref.formats import ReadOptions, read
from crfcoref.view.terminal import printable


class Match(str, Enum):
    exact = "exact"
    partial = "partial"
    head = "head"


class Zeros(str, Enum):
    dependency = "dependency"
    position = "position"


class Heads(str, Enum):
    tree = "tree"
    first = "first"


class Across(str, Enum):
    references = "references"
    mentions = "mentions"


def score(
    key: Annotated[Path, Argument(metavar="KEY", help="The gold annotations: a file or a folder.")],
    response: Annotated[Path, Argument(metavar="RESPONSE", help="A system's output, in any format.")],
    match: Annotated[Match, Option(help="When a response mention counts as a key mention.")] = Match.exact,
    singletons: Annotated[bool, Option(help="Score chains of one mention.")] = True,
    zeros: Annotated[Zeros, Option(help="How mentions on empty nodes are paired.")] = Zeros.dependency,
    heads: Annotated[Heads, Option(help="The head of a mention that states none.")] = Heads.tree,
    ignore_words: Annotated[bool, Option("--ignore-words", help="Pair tokens by position alone.")] = False,
    bootstrap: Annotated[bool, Option("--bootstrap", help="Add 95% intervals.")] = False,
    compare: Annotated[
        Path | None, Option(metavar="BASELINE", help="Test against a second response.")
    ] = None,
    resamples: Annotated[int, Option(min=1, help="For intervals and tests.")] = 1000,
    seed: Annotated[int, Option(min=0, help="For intervals and tests.")] = 0,
    errors: Annotated[bool, Option("--errors", help="List the missed and wrong links.")] = False,
    across: Annotated[
        Across | None, Option(help="Score entity ids across documents: of named chains, or every mention.")
    ] = None,
    as_json: AsJson = False,
    from_: From = None,
    response_from: Annotated[
        str | None, Option(metavar="FORMAT", help="The response's format, if --from is only the key's.")
    ] = None,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
    raw: Raw = None,
) -> None:
    """Score a response against a key."""
    from crfcoref import scoring
    from crfcoref.review.journal import CHAINS, kind_of
    from crfcoref.scoring.responses import among, read_response
    from crfcoref.view import scores as view

    def responses(path: Path) -> list[Document]:
        found = read_response(
            path, gold, response_from or from_, ReadOptions(encoding, raw=raw, done_only=True)
        )
        return among(found, gold) if reviewed else found

    settings = scoring.Settings(match.value, singletons, zeros.value, ignore_words, heads.value)
    gold = list(read(key, from_, ReadOptions(encoding, text_field, id_field, raw=raw, done_only=True)))
    if not gold:
        raise InputError(f"{key}: the key has no documents")
    # A review has only the documents that are done, so the other side is cut down to those.
    reviewed = CHAINS in (kind_of(key), kind_of(response))
    predicted = responses(response)
    if kind_of(response) == CHAINS:
        gold = among(gold, predicted)
    if across or key.suffix == ".xml":
        if bootstrap or compare or errors:
            raise InputError("scores across documents take no --bootstrap, --compare or --errors")
        _score_links(gold, predicted, across or Across.references, as_json)
        return
    scores = scoring.score(gold, predicted, settings)
    intervals = scores.intervals(resamples, seed) if bootstrap else {}
    report, sections = scores.as_dict(), [view.scores_report(scores, intervals)]
    for metric, interval in intervals.items():
        report[metric]["interval"] = interval
    if bootstrap or compare:
        report["settings"] |= {"resamples": resamples, "seed": seed}
        sections.append(f"{resamples} resamples of the documents, seed {seed}")
    if compare:
        baseline = scoring.score(gold, responses(compare), settings)
        differences = scoring.compare(scores, baseline, resamples, seed)
        report["baseline"] = baseline.as_dict()
        report["comparison"] = {metric: asdict(difference) for metric, difference in differences.items()}
        sections.append(view.comparison_report(scores, baseline, differences))
    if errors:
        found = scoring.link_errors(gold, predicted, settings)
        report["errors"] = list(map(asdict, found))
        sections.append(view.errors_report(found))
    print(json.dumps(report) if as_json else printable("\n\n".join(sections)), flush=True)


def _score_links(gold: list[Document], predicted: list[Document], unit: Across, as_json: bool) -> None:
    from crfcoref.scoring.links import score_links
    from crfcoref.view.links import links_report

    figures = score_links(gold, predicted, unit.value)
    print(json.dumps(figures) if as_json else links_report(figures, unit.value), flush=True)
