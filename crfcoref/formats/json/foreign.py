"""Chains as other programs write them: which field holds them, and those given in characters."""

from __future__ import annotations

import re

from crfcoref.document import Chain, Mention
from crfcoref.formats.json.records import Record, ShapeError, dumps, list_of
from crfcoref.formats.standoff import fits

# A resolver's output keeps the gold clusters beside its own, so the first that is there wins.
_KNOWN_FIELDS = ("predicted_clusters", "clusters", "mention_clusters")
_CHAIN_NAME = re.compile(r"coref|clusters|(?<![a-z])chains|antecedents", re.IGNORECASE)
_PREDICTION_NAME = re.compile(r"(pred|sys).*(coref|clusters|chains)", re.IGNORECASE)
_CHAIN_KEY, _PLACE_KEY = (re.compile(names, re.IGNORECASE) for names in ("coref|cluster", "start|begin|span"))
_NESTED = re.compile(r"\[\s*[\[{(]")


def take_clusters(record: Record) -> list[list[object]]:
    """Remove the clusters from a record. Refuse one that seems to keep its chains elsewhere."""
    found = [
        record.pop(name) for name in _KNOWN_FIELDS if record.get(name) == [] or _is_nested(record.get(name))
    ]
    clusters = [cluster for cluster in list_of(found[0] if found else None, list) if cluster]
    for name, value in record.items():
        suspect = _PREDICTION_NAME.match(name) if clusters else _CHAIN_NAME.search(name)
        full = _is_nested(value) or ("coref" in name.lower() and isinstance(value, list) and value)
        if (suspect and full) or (not clusters and _has_chains_within(value)):
            raise ShapeError(
                f'"{name}" seems to hold chains in an unknown form. Write them as "clusters", '
                "or rename the field if it holds something else"
            )
    return clusters


def _has_chains_within(value: object) -> bool:
    """Tell spaCy's groups of spans, and a list of mentions that each name their cluster."""
    match value:
        case dict():
            return any(_CHAIN_NAME.search(name) and _is_nested(member) for name, member in value.items())
        case [dict(first), *_]:
            return all(any(map(key.search, first)) for key in (_CHAIN_KEY, _PLACE_KEY))
    return False


def _is_nested(value: object) -> bool:
    """Tell lists of lists, also as the text of a cell, from a topic's number or a list of labels."""
    if isinstance(value, str):
        return bool(_NESTED.match(value))
    members = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(member, list | dict) for member in members)


def chains_in_characters(clusters: list[list[object]], text: str) -> list[Chain]:
    """Read fastcoref's clusters, whose mentions are a start and an end in the text."""
    chains = [
        Chain(sorted((_mention(pair, text) for pair in cluster), key=lambda span: (span.start, span.end)))
        for cluster in clusters
    ]
    mentions = [mention for chain in chains for mention in chain.mentions]
    misfits = [mention for mention in mentions if not fits(text, mention.start, mention.end)]
    # Token numbers, or ends that are included, look the same until they are laid on the text.
    if 4 * len(misfits) > len(mentions):
        start, end, words = misfits[0].start, misfits[0].end, misfits[0].text
        raise ShapeError(
            f'the clusters do not count characters with the end left out: {start} to {end} is "{words[:40]}"'
        )
    return chains


def _mention(pair: object, text: str) -> Mention:
    match pair:
        case [int(start), int(end)] if 0 <= start < end <= len(text):
            return Mention(start, end, text[start:end])
    raise ShapeError(
        f"the mention {dumps(pair)[:40]} is not a start and an end within the text's {len(text)} characters"
    )
