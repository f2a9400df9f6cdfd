"""Chains in CoNLL-U's last column that are not CorefUD's."""

from __future__ import annotations

import re
from collections.abc import Sequence

from crfcoref.document import Chain
from crfcoref.formats.brackets import BracketReader
from crfcoref.formats.conllu.rows import MISC, NodeTable, Row, misc_value
from crfcoref.formats.grid import Grid
from crfcoref.formats.source import Source

ATTRIBUTE = "coref_chains"

_MARK = re.compile(r"(unit|start|middle|end)-(?:repr-)?(id\d+)")
_OTHER_ATTRIBUTE = re.compile(r"(?:^|\|)(\w*(?:coref|clusterid|chain)\w*)=", re.IGNORECASE)


def read_chains(words: Sequence[Row], lines: Sequence[int], grid: Grid, source: Source) -> list[Chain]:
    """Read Stanza's marks, such as `coref_chains=start-repr-id0,unit-id1`."""
    reader = BracketReader(source, lines)
    for position, row in enumerate(words):
        for item in filter(None, (misc_value(row, ATTRIBUTE) or "").split(",")):
            if not (mark := _MARK.fullmatch(item)):
                raise source.fault(lines[position], f'"{item}" is no mark like "start-id0" or "unit-id0"')
            if mark[1] == "end":
                reader.close(mark[2], position)
            elif mark[1] != "middle":
                reader.open(mark[2], position, single=mark[1] == "unit")
    return grid.chains(reader.clusters())


def refuse_unknown_chains(table: NodeTable, source: Source) -> None:
    for row, line in zip(table.rows, table.lines, strict=True):
        if (found := _OTHER_ATTRIBUTE.search(row[MISC])) and found[1] != ATTRIBUTE:
            raise source.fault(
                line,
                f'"{found[1]}=" seems to hold chains in an unknown form. Write them as CorefUD\'s "Entity="',
            )
