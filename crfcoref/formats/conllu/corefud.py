"""CorefUD's `Entity=` attribute: chains on the nodes of a CoNLL-U document."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from crfcoref.document import Chain, Document, Mention, Nodes, Span
from crfcoref.formats.brackets import Bracket, BracketReader, marks_by_position
from crfcoref.formats.conllu.rows import DEPREL, DEPS, HEAD, UPOS, NodeTable, add_misc, misc_value
from crfcoref.formats.grid import Grid, mention_of, runs_of
from crfcoref.formats.source import Source

DEFAULT_FIELDS = "eid-etype-head-other"
WRITTEN_FIELDS = "eid-etype-head-other-identity"

_MARK = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,18})/(\d{1,18})\]")
_RESERVED = re.compile(r"[-()|%=,:\s]")
_TYPES = frozenset(
    (
        "person",
        "place",
        "organization",
        "animal",
        "plant",
        "object",
        "substance",
        "time",
        "number",
        "abstract",
        "event",
        "other",
    )
)
_OWN_TYPE = "type:"
"""CorefUD allows no other types, so a chain's own goes under this name in the field `other`."""
_SYNONYMS = {"GRP": "eid", "entity": "etype"}
_KINDS = {"PRON": "pronoun", "PROPN": "name", "VERB": "event", "_": None}


@dataclass(slots=True)
class _Draft:
    """A mention as positions in the node table, with the fields of its opening bracket."""

    entity: str
    positions: list[int]
    fields: dict[str, str]


def read_chains(table: NodeTable, fields: str, grid: Grid, source: Source) -> list[Chain]:
    """Read the chains, given the field names that `# global.Entity` declares."""
    names = [_SYNONYMS.get(name, name) for name in fields.split("-")]
    chains: dict[str, Chain] = {}
    for draft in _drafts(_brackets(table, names, source), names, table, source):
        chain = chains.setdefault(draft.entity, Chain([]))
        chain.mentions.append(_mention(draft, table, grid, source))
        chain.type = chain.type or _type(draft.fields)
        chain.entity = chain.entity or unquote(draft.fields.get("identity", "")) or None
    for chain in chains.values():
        chain.mentions.sort(key=lambda mention: (mention.start, mention.end))
    return list(chains.values())


def _type(fields: dict[str, str]) -> str | None:
    own = fields.get("other", "")
    return (
        unquote(own.removeprefix(_OWN_TYPE) if own.startswith(_OWN_TYPE) else fields.get("etype", "")) or None
    )


def _brackets(table: NodeTable, names: list[str], source: Source) -> list[Bracket]:
    reader = BracketReader(source, table.lines)
    label_field = names.index("eid") if "eid" in names else 0

    def label(content: str) -> str:
        values = content.split("-")
        return values[min(label_field, len(values) - 1)]

    for position, row in enumerate(table.rows):
        if cell := misc_value(row, "Entity"):
            if _MARK.sub("", cell):
                raise source.fault(table.lines[position], f'"Entity={cell}" is not made of brackets')
            for opening, single, closing in _MARK.findall(cell):
                if opening:
                    reader.open(label(opening), position, opening, single=bool(single))
                else:
                    reader.close(label(closing), position)
    return reader.finish()


def _drafts(brackets: Sequence[Bracket], names: list[str], table: NodeTable, source: Source) -> list[_Draft]:
    """Turn brackets into mentions, joining the parts `[1/2]` and `[2/2]` of discontinuous ones."""
    drafts = []
    waiting: defaultdict[tuple[str, int, int], list[_Draft]] = defaultdict(list)
    for bracket in brackets:
        split = _PART.fullmatch(bracket.label)
        entity, part, parts = (split[1], int(split[2]), int(split[3])) if split else (bracket.label, 1, 1)
        if part == 1:
            values = bracket.attributes.split("-", len(names) - 1)
            draft = _Draft(entity, [], dict(zip(names, values, strict=False)))
            drafts.append(draft)
        else:
            candidates = waiting[entity, part, parts]
            earlier = [index for index, draft in enumerate(candidates) if draft.positions[-1] < bracket.first]
            if not earlier:
                raise source.fault(
                    table.lines[bracket.first], f'"{bracket.label}" follows no part {part - 1}'
                )
            draft = candidates.pop(earlier[-1])
        draft.positions += range(bracket.first, bracket.last + 1)
        if part < parts:
            waiting[entity, part + 1, parts].append(draft)
    for (entity, part, parts), unfinished in waiting.items():
        if unfinished:
            line = table.lines[unfinished[0].positions[0]]
            raise source.fault(line, f'the mention of "{entity}" lacks its part {part} of {parts}')
    return drafts


def _mention(draft: _Draft, table: NodeTable, grid: Grid, source: Source) -> Mention:
    def gap_at(position: int) -> Span:
        """Place an empty node after the word before it or, if it opens a sentence, at the first word."""
        before = table.words_before[position]
        offset = grid.ends[before - 1] if table.nodes[position][1] else grid.starts[before]
        return Span(offset, offset, "")

    head = _head(draft, table, source)
    words = [table.words_before[position] for position in draft.positions if not table.nodes[position][2]]
    mention = mention_of([grid.span(*run) for run in runs_of(words)] or [gap_at(head)], grid.text)
    dependencies: frozenset[tuple[str, str]] = frozenset()
    if table.nodes[head][2]:
        mention.head = gap_at(head)
        arcs = [arc.partition(":") for arc in table.rows[head][DEPS].split("|") if arc != "_"]
        dependencies = frozenset((parent, relation) for parent, _, relation in arcs)
    else:
        mention.head = grid.span(table.words_before[head], table.words_before[head])
    mention.kind = _KINDS.get(table.rows[head][UPOS], "nominal")
    nodes = tuple(table.nodes[at] for at in draft.positions)
    mention.nodes = Nodes(nodes, table.nodes[head], dependencies, bool(draft.fields.get("head")))
    return mention


def _head(draft: _Draft, table: NodeTable, source: Source) -> int:
    if not (stated := draft.fields.get("head")):
        return _syntactic_head(draft.positions, table)
    if not (stated.isdecimal() and 1 <= int(stated) <= len(draft.positions)):
        cause = f'the head "{stated}" is not one of the mention\'s {len(draft.positions)} words'
        raise source.fault(table.lines[draft.positions[0]], cause)
    return draft.positions[int(stated) - 1]


def _syntactic_head(positions: Sequence[int], table: NodeTable) -> int:
    """Return the first word that hangs from outside the mention, punctuation aside."""
    inside = {table.nodes[position] for position in positions}
    for position in positions:
        (sentence, _, empty), row = table.nodes[position], table.rows[position]
        parent = int(row[HEAD]) if row[HEAD].isdecimal() else 0
        if not empty and row[DEPREL] != "punct" and (sentence, parent, 0) not in inside:
            return position
    return positions[0]


def write_chains(document: Document, number: int, table: NodeTable, grid: Grid) -> None:
    """Add `Entity=` to the table's rows. The document's number keeps entity ids unique in a file."""
    brackets = []
    for index, chain, positions, head in _placed_mentions(document, table, grid):
        known = not chain.type or chain.type in _TYPES
        etype, other = (chain.type or "", "") if known else ("other", _OWN_TYPE + _escape(chain.type))
        values = ["", etype, str(positions.index(head) + 1), other, _escape(chain.entity)]
        runs = runs_of(positions)
        for part, run in enumerate(runs, 1):
            label = f"d{number}e{index}" + (f"[{part}/{len(runs)}]" if len(runs) > 1 else "")
            brackets.append(Bracket(label, *run, "-".join(values).rstrip("-")))
    for position, (closing, opening) in marks_by_position(brackets, document.id, may_touch=True).items():
        # One-word mentions lead a cell that opens nothing longer; otherwise it closes first.
        only_singles = all(mark.endswith(")") for mark in opening)
        add_misc(
            table.rows[position], "Entity", "".join(opening + closing if only_singles else closing + opening)
        )


def _placed_mentions(
    document: Document, table: NodeTable, grid: Grid
) -> Iterator[tuple[int, Chain, list[int], int]]:
    """Yield each mention's chain number, chain, node positions and head position."""
    words = table.word_positions()
    position_of = {node: position for position, node in enumerate(table.nodes)}
    for index, chain in enumerate(document.chains, 1):
        for mention in chain.mentions:
            if (nodes := mention.nodes) and all(node in position_of for node in nodes.words):
                yield index, chain, [position_of[node] for node in nodes.words], position_of[nodes.head]
            elif runs := grid.runs(mention.parts or [mention]):
                positions = sorted(
                    {at for first, last in runs for at in range(words[first], words[last] + 1)}
                )
                head = grid.run(mention.head) if mention.head else None
                stated = words[head[1]] if head else None
                yield (
                    index,
                    chain,
                    positions,
                    stated if stated in positions else _syntactic_head(positions, table),
                )


def _escape(value: str | None) -> str:
    return _RESERVED.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), value or "")
