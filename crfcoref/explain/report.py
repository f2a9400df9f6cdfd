"""Explanations as plain text. Not yet made safe to show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import fill

from crfcoref.document import Span
from crfcoref.explain.columns import Listing
from crfcoref.explain.features import Feature
from crfcoref.explain.pronouns import Explanation, Match
from crfcoref.explain.reasons import Candidate, Reason, Verdict
from crfcoref.explain.relations import RelationExplanation
from crfcoref.explain.weights import Heaviest
from crfcoref.view.tables import table
from crfcoref.view.wording import answer, runners_up, shortened

_WIDTH = 110
_CONTEXT = 50
_FAVOURITES = 3
"""How many of a stage's candidates come with their reasons."""


def columns_report(stage: str, listings: Sequence[Listing]) -> str:
    lines = [f"What the templates of {stage} can read"]
    for listing in listings:
        lines += ["", f"{listing.name}, as in {listing.example}", _wrapped(listing.description, "", "")]
        if name := listing.default_anchor:
            lines.append(f'A name that it lacks is looked up through "{name}".')
        anchors = {name: f"{text} (to {listing.targets[name]})" for name, text in listing.anchors.items()}
        for title, entries in (("anchors", anchors), ("columns", listing.columns), ("reals", listing.reals)):
            lines += [f"  {title}", *_glossary(entries, "    ")] * bool(entries)
    return "\n".join(lines)


def weights_report(stage: str, heaviest: Heaviest) -> str:
    found = heaviest.features
    seen = f"{heaviest.seen:,} of its {heaviest.total:,}"
    heads = table([[item.label, item.feature.template, item.feature.words] for item in found], text_columns=3)
    lines = [f"The heaviest features of {stage}, among the {seen} that occur in the input", ""]
    lines += [f"{item.weight:+7.2f}  {line}" for item, line in zip(found, heads.split("\n"), strict=True)]
    return "\n".join([*lines, *_columns_of(item.feature for item in found)])


def pronoun_report(explanation: Explanation) -> str:
    pronoun, document = explanation.pronoun, explanation.document
    start, end = max(pronoun.start - _CONTEXT, 0), pronoun.end + _CONTEXT
    before = "…" * (start > 0) + document.text[start : pronoun.start]
    after = document.text[pronoun.end : end] + "…" * (end < len(document.text))
    context = f"{before}[{pronoun.text}]{after}"
    lines = [f"{_named(pronoun)} in {document.id or 'the text'}", f"  {shortened(context, _WIDTH + 10)}"]
    shown: list[Reason] = []
    lines += _stages(explanation.stages, shown)
    lines += ["", "tournament"] * bool(explanation.matches)
    for match in explanation.matches:
        lines += [_match(match), *_reasons(match.reasons)]
        shown += match.reasons
    lines += ["", f"answer: {answer(pronoun, document)}, with confidence {pronoun.confidence:.0%}"]
    lines += [f"runners-up: {runners_up(pronoun)}"] * bool(pronoun.alternatives)
    return "\n".join([*lines, *_columns_of(reason.feature for reason in shown)])


def relation_report(explanation: RelationExplanation) -> str:
    relation, document = explanation.relation, explanation.document
    connective, *arguments = (
        shortened(" … ".join(span.text for span in spans), _WIDTH)
        for spans in (relation.connective, relation.arg1, relation.arg2)
    )
    name = f'{relation.type} "{connective}"' if connective else relation.type
    lines = [f"{name} at {relation.start} in {document.id or 'the text'}"]
    lines += [f"  Arg{number}: {words}" for number, words in enumerate(arguments, 1) if words]
    shown: list[Reason] = []
    lines += _stages(explanation.stages, shown)
    steps = ", ".join(f"{step} {chance:.0%}" for step, chance in explanation.steps.items())
    sense = relation.full_sense or "a connective"
    lines += ["", f"steps: {steps}", f"answer: {sense}, with confidence {relation.confidence:.0%}"]
    return "\n".join([*lines, *_columns_of(reason.feature for reason in shown)])


def _stages(stages: Mapping[str, Verdict | list[Candidate]], shown: list[Reason]) -> list[str]:
    """Return the lines of each stage, and add their reasons to `shown`."""
    lines: list[str] = []
    for stage, found in stages.items():
        lines += ["", stage]
        if isinstance(found, Verdict):
            lines += [f"  {found.probability:5.0%}  {found.label}", *_reasons(found.reasons)]
            shown += found.reasons
            continue
        for at, candidate in enumerate(found):
            reasons = candidate.reasons * (at < _FAVOURITES)
            lines += [f"  {candidate.score:+5.1f}  {_named(candidate.span)}", *_reasons(reasons)]
            shown += reasons
    return lines


def _named(span: Span | None) -> str:
    return f'"{shortened(span.text, 40)}" at {span.start}' if span else "no antecedent"


def _match(match: Match) -> str:
    earlier, later = _named(match.earlier), _named(match.later)
    results = {"10": f"{earlier} beats {later}", "01": f"{later} beats {earlier}"}
    neither = f"{earlier} and {later} both drop out" if match.earlier else f"{later} drops out"
    return f"  {match.probability:5.0%}  {results.get(match.label, neither)} ({match.label})"


def _reasons(reasons: Iterable[Reason]) -> Iterator[str]:
    return (
        f"{reason.weight:+14.2f}  {reason.feature.words}  [{reason.feature.template}]" for reason in reasons
    )


def _columns_of(features: Iterable[Feature]) -> list[str]:
    """Two tables may use one name for different things."""
    entries: dict[str, dict[str, None]] = {}
    for name, text in (entry for feature in features for entry in feature.columns.items()):
        entries.setdefault(name, {})[text] = None
    texts = {name: " Elsewhere: ".join(entries[name]) for name in sorted(entries) if not name.isdecimal()}
    return ["", "columns", *_glossary(texts, "  ")] * bool(texts)


def _glossary(entries: dict[str, str], indent: str) -> Iterator[str]:
    width = max(map(len, entries), default=0) + 2
    for name, text in entries.items():
        yield _wrapped(text, indent + name.ljust(width), indent + " " * width) or indent + name


def _wrapped(text: str, first: str, others: str) -> str:
    return fill(text, _WIDTH, initial_indent=first, subsequent_indent=others)
