"""CoNLL-U, with CorefUD's chains and GUM's discourse relations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from unicodedata import normalize

import numpy as np

from crfcoref.document import Document, Tokens
from crfcoref.formats.conllu import corefud, stanza
from crfcoref.formats.conllu import relations as ud_relations
from crfcoref.formats.conllu.features import inflected_tag
from crfcoref.formats.conllu.rows import (
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    ID,
    NEW_DOCUMENT,
    UPOS,
    XPOS,
    Block,
    NodeTable,
    Row,
    add_misc,
    comment_key,
    misc_value,
    paragraphs_of,
    read_blocks,
    without_misc,
)
from crfcoref.formats.grid import Grid
from crfcoref.formats.layout import Layout
from crfcoref.formats.sentences import PARAGRAPH_BREAK, Sentence, document_of, usual_gap
from crfcoref.formats.source import Attempt, Line, Source

_ANSWERS = ("Entity", "Bridge", "SplitAnte", "Split", "PDTB", "Discourse", "Conn", "Seg", stanza.ATTRIBUTE)
_ANSWER_COMMENTS = ("global.Entity", "meta::salientEntities", "transition")
_LONGEST_TAG = 8
_SPACE_OF = {r"\s": " ", r"\t": "\t", r"\r": "\r", r"\n": "\n", r"\p": "|", "\\\\": "\\"}
_ESCAPE = re.compile(r"\\(?:u([0-9A-Ca-c][0-9A-Fa-f]{3})|.)")
_UNPRINTED = re.compile(r"[\s\x00-\x1f\x7f-\x9f]")
_ESCAPE_OF = str.maketrans({space: escape for escape, space in _SPACE_OF.items()})


@dataclass(slots=True, eq=False)
class ConlluLayout(Layout):
    blocks: list[Block] = field(default_factory=list)
    entity_fields: str | None = None


def attempts(source: Source) -> Iterator[Attempt]:
    fields = None
    for number, (opening, paragraphs) in enumerate(_documents(source), 1):
        # One declaration may serve the rest of the file.
        fields = opening.comment("global.Entity") or fields
        id = opening.comment(*NEW_DOCUMENT)
        unnamed = source.stem + (f"-{number}" if number > 1 else "")
        yield partial(_document, paragraphs, id or unnamed, fields, source.within(id) if id else source)


def _documents(source: Source) -> Iterator[tuple[Block, list[list[Line]]]]:
    """Yield the comments that open each document, and its runs of lines."""
    opening, has_rows = Block(), False
    paragraphs: list[list[Line]] = []
    for lines in paragraphs_of(source):
        comments = [line for _, line in lines if line[0] == "#"]
        if has_rows and Block(comments).comment(*NEW_DOCUMENT) is not None:
            yield opening, paragraphs
            opening, has_rows, paragraphs = Block(), False, []
        if not has_rows:
            opening.comments += comments
        has_rows |= len(comments) < len(lines)
        paragraphs.append(lines)
    if has_rows:
        yield opening, paragraphs


def _document(paragraphs: list[list[Line]], id: str, fields: str | None, source: Source) -> Document:
    blocks = list(read_blocks(paragraphs, source))
    document = document_of([_sentence(block, source) for block in blocks], id)
    table, grid = NodeTable.of(blocks), Grid(document)
    positions = table.word_positions()
    words, lines = [table.rows[at] for at in positions], [table.lines[at] for at in positions]
    _read_syntax(grid.tokens, words, lines, source)
    document.chains = corefud.read_chains(table, fields or corefud.DEFAULT_FIELDS, grid, source)
    document.chains = document.chains or stanza.read_chains(words, lines, grid, source)
    if not (document.chains or fields or source.options.foreign_fields):
        stanza.refuse_unknown_chains(table, source)
    document.relations = ud_relations.read_relations(words, lines, grid, source)
    return ConlluLayout(source, lines[0], lines, blocks=blocks, entity_fields=fields).attach(document)


def _sentence(block: Block, source: Source) -> Sentence:
    rows = [row for row in block.rows if row[ID].isdecimal()]
    words = [row[FORM] for row in rows]
    spellings = words.copy()
    gaps = {index: gap for index, row in enumerate(rows) if (gap := _stated_gap(row)) is not None}
    for row, line in zip(block.rows, block.lines, strict=True):
        if "-" not in row[ID]:
            continue
        first, last = (int(number) - 1 for number in row[ID].split("-"))
        if not 0 <= first <= last < len(words):
            raise source.fault(line, f'the range "{row[ID]}" does not fit a sentence of {len(words)} words')
        if misc_value(row, "Entity"):
            raise source.fault(line, "a mention cannot sit on a multiword token; put it on the token's words")
        joint = "-" * ("-".join(words[first : last + 1]) == row[FORM])
        if joint.join(words[first : last + 1]) != row[FORM]:
            spellings[first : last + 1] = [row[FORM]] + [""] * (last - first)
        gaps.update(dict.fromkeys(range(first, last), joint))
        if (gap := _stated_gap(row)) is not None:
            gaps[last] = gap
    speakers = [block.comment("speaker") or ""] * len(words)
    return Sentence(words, speakers, block.comment("newpar", "newpar id") is not None, spellings, gaps)


def _stated_gap(row: Row) -> str | None:
    if spaces := misc_value(row, "SpacesAfter"):
        return _ESCAPE.sub(
            lambda match: chr(int(match[1], 16)) if match[1] else _SPACE_OF.get(match[0], match[0]), spaces
        )
    return "" if misc_value(row, "SpaceAfter") == "No" else None


def _read_syntax(tokens: Tokens, words: Sequence[Row], lines: Sequence[int], source: Source) -> None:
    # Long tags bundle many features, and a tagger could not learn thousands of them.
    short = all(len(row[XPOS]) <= _LONGEST_TAG for row in words)
    for column in (UPOS, XPOS) if short else (UPOS,):
        # A treebank that has its own tags for only a few words is known by its universal ones.
        if 2 * sum(row[column] != "_" for row in words) > len(words):
            tokens.tags = [row[column] if row[column] != "_" else row[UPOS] for row in words]
            if column == UPOS:
                tokens.tags = [inflected_tag(row[UPOS], row[FEATS]) for row in words]
    if all(row[UPOS] != "_" for row in words):
        tokens.universal_tags = [row[UPOS] for row in words]
    if all(row[HEAD] == "_" for row in words):
        return
    heads = []
    for first, stop in tokens.sentence_bounds():
        for token in range(first, stop):
            head = source.integer(lines[token], words[token][HEAD], "the head")
            if head > stop - first:
                raise source.fault(
                    lines[token], f"the head {head} is not in a sentence of {stop - first} words"
                )
            heads.append(first + head - 1 if head else -1)
    tokens.heads, tokens.deprels = np.array(heads, np.int64), [row[DEPREL] for row in words]


def render(document: Document, number: int) -> str:
    grid, layout = Grid(document), document.layout
    if not len(grid.tokens):
        return ""
    if not (isinstance(layout, ConlluLayout) and len(layout.token_lines) == len(grid.tokens)):
        blocks, fields = _annotated(_new_blocks(grid, number), document, number, grid), corefud.WRITTEN_FIELDS
    elif ConlluLayout.unchanged(document) and all(chain.mentions[0].nodes for chain in document.chains):
        blocks, fields = layout.blocks, layout.entity_fields or corefud.DEFAULT_FIELDS * bool(document.chains)
    else:
        bare = [_without_answers(block) for block in layout.blocks]
        blocks, fields = _annotated(bare, document, number, grid), corefud.WRITTEN_FIELDS
    lines = [f"# newdoc id = {_one_line(document.id)}"] + [f"# global.Entity = {fields}"] * bool(fields)
    for block in blocks:
        lines += [
            line for line in block.comments if comment_key(line) not in (*NEW_DOCUMENT, "global.Entity")
        ]
        lines += [*map("\t".join, block.rows), ""]
    return "\n".join(lines) + "\n"


def _without_answers(block: Block) -> Block:
    comments = [comment for comment in block.comments if comment_key(comment) not in _ANSWER_COMMENTS]
    return Block(comments, [without_misc(row, _ANSWERS) for row in block.rows], block.lines)


def _annotated(blocks: list[Block], document: Document, number: int, grid: Grid) -> list[Block]:
    table = NodeTable.of(blocks)
    words = [table.rows[position] for position in table.word_positions()]
    _fill_syntax(words, grid.tokens)
    corefud.write_chains(document, number, table, grid)
    ud_relations.write_relations(document.relations, words, grid)
    return blocks


def _fill_syntax(words: Sequence[Row], tokens: Tokens) -> None:
    """Write tags and heads where the rows have none."""
    for token, row in enumerate(words):
        if tokens.tags and row[UPOS] == row[XPOS] == "_":
            row[XPOS] = tokens.tags[token]
        if tokens.universal_tags and row[UPOS] == "_":
            row[UPOS] = tokens.universal_tags[token]
        if tokens.heads is not None and row[HEAD] == "_":
            head = int(tokens.heads[token])
            row[HEAD] = words[head][ID] if head >= 0 else "0"
            row[DEPREL] = tokens.deprels[token] if tokens.deprels else "dep"


def _new_blocks(grid: Grid, number: int) -> list[Block]:
    tokens, blocks = grid.tokens, []
    speakers = tokens.speakers or [""] * len(tokens)
    # Each token's gap as the text has it, and as a reader would guess it.
    gaps = [grid.text[end:start] for end, start in zip(grid.ends, [*grid.starts[1:], None], strict=True)]
    guesses = [" "] * (len(tokens) - 1) + [""]
    for index, (first, stop) in enumerate(tokens.sentence_bounds(), 1):
        if stop < len(tokens):
            guesses[stop - 1] = usual_gap(speakers[first], speakers[stop], gaps[stop - 1] == PARAGRAPH_BREAK)
        comments = ["# newpar"] if not first or gaps[first - 1] == PARAGRAPH_BREAK else []
        comments.append(f"# sent_id = d{number}s{index}")
        if speakers[first]:
            comments.append(f"# speaker = {_one_line(speakers[first])}")
        rows, text = [], ""
        for members in _surface_tokens(grid, gaps, first, stop):
            own, last = _token_rows(grid, members, first), members[-1]
            gap = gaps[last]
            if gap != guesses[last] and gap:
                add_misc(own[0], "SpacesAfter", _escaped(gap))
            # Marks that are in no token, such as those of _italics_, do not part two words.
            spaced = any(map(str.isspace, gap)) or last == len(tokens) - 1
            if not spaced:
                add_misc(own[0], "SpaceAfter", "No")
            rows += own
            text += own[0][FORM] + " " * spaced
        blocks.append(Block([*comments, f"# text = {_one_line(text)}"], rows, [0] * len(rows)))
    return blocks


def _surface_tokens(grid: Grid, gaps: list[str], first: int, stop: int) -> list[list[int]]:
    """Group the words that are written as one: those of a contraction, and a verb with its clitics."""
    groups = [[first]]
    for token in range(first + 1, stop):
        if grid.starts[token] != grid.starts[token - 1] and gaps[token - 1] != "-":
            groups.append([])
        groups[-1].append(token)
    return groups


def _escaped(gap: str) -> str:
    return _UNPRINTED.sub(lambda match: f"\\u{ord(match[0]):04X}", gap.translate(_ESCAPE_OF))


def _token_rows(grid: Grid, members: list[int], first: int) -> list[Row]:
    """Return the rows of the words of one token: a multiword token, if they are several."""
    forms = [(str(token - first + 1), grid.tokens.words[token]) for token in members]
    if len(members) > 1:
        forms.insert(0, (f"{forms[0][0]}-{forms[-1][0]}", grid.span(members[0], members[-1]).text))
    return [[id, _one_line(form) or "_", *"_" * 8] for id, form in forms]


def _one_line(text: str) -> str:
    return normalize("NFC", " ".join(text.split()))
