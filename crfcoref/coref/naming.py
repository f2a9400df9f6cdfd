"""What a reader would call each chain."""

from __future__ import annotations

from collections import Counter

import numpy as np

from crfcoref.arrays import Ints, changes
from crfcoref.coref.rewriting.surface import on_one_line
from crfcoref.coref.rewriting.wording import Wording

_SLIP_RATE = 30


def chain_names(wording: Wording, rows: Ints, chain: Ints) -> list[list[str]]:
    """Return each chain's name and then its aliases; without any, its first noun phrase.

    `rows` are mentions, and `chain` numbers their chains from 0, in order.
    """
    mentions, extents = wording.mentions, wording.extents
    found: list[list[str]] = [[] for _ in range(chain[-1] + 1)]
    for number, uses in _spellings(wording, rows, chain).items():
        found[number] = _ranked(uses)
    phrases = mentions.is_phrase[rows].nonzero()[0]
    phrases = phrases[changes(chain[phrases])]
    starts = np.minimum(extents.first, mentions.heads)[rows[phrases]]
    for number, *edges in zip(
        *(a.tolist() for a in (chain[phrases], starts, wording.bounds[1][rows[phrases]])), strict=True
    ):
        found[number] = found[number] or [wording.surface.copy(*edges) or extents.text(*edges)]
    if mentions.cast:
        character = mentions.names.character[rows]
        for number, place in set(
            zip(chain[character >= 0].tolist(), character[character >= 0].tolist(), strict=True)
        ):
            found[number] = list(dict.fromkeys([mentions.cast[place].name, *found[number]]))
    return found


def _spellings(wording: Wording, rows: Ints, chain: Ints) -> dict[int, Counter[tuple[str, str]]]:
    """Count each chain's names, the fullest first, each with the part of it that a shorter form may be."""
    extents, mentions = wording.extents, wording.mentions
    places = extents.named[rows].nonzero()[0]
    names, named = mentions.names, rows[places]
    first, last = np.maximum(extents.name[0], wording.after_office)[named], extents.name[1][named]
    order = np.lexsort((first - last, (names.first - names.last)[named]))
    texts = extents.spans(first[order], last[order])[2]
    # "Warren" is short for "Alice Warren", and "Acme" for "Acme Inc.", but "Leeds" not for "Leeds United".
    suffixed = (names.last < names.end)[named] & (last == names.end[named])
    kinds = np.select([mentions.nature[named].among("person"), suffixed], ["person", "suffixed"], "")[order]
    uses: dict[int, Counter[tuple[str, str]]] = {}
    for number, text, kind in zip(chain[places[order]].tolist(), texts, kinds.tolist(), strict=True):
        uses.setdefault(number, Counter())[on_one_line(text), kind] += 1
    return uses


def _ranked(uses: Counter[tuple[str, str]]) -> list[str]:
    """Put first the fullest form of the commonest name."""
    if len(uses) == 1:
        return [text for text, _ in uses]
    (usual, _), most = uses.most_common(1)[0]
    # Among hundreds of mentions, a spelling that comes once is likely to be a slip of the parser.
    names = [name for name, count in uses.items() if count >= min(1 + most // _SLIP_RATE, 3)]
    word = usual.split()[-1]
    fuller = (
        text
        for text, kind in names
        if text == usual
        or (kind == "person" and word in text)
        or (kind == "suffixed" and text.startswith(usual))
        or "".join(filter(str.isupper, text)) == usual.replace(".", "")
    )
    return list(dict.fromkeys([next(fuller), *(text for text, _ in names)]))
