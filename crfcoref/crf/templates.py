"""Template files: CRF++'s syntax, with names for columns and rows.

Ulex1:%x[-1,lower]/%x[0,lower]        the word before, with this word
Uverb1:%x[pronoun.parent+1,tag]       along two anchors, then one row on
B                                     weights for pairs of neighbouring labels
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from crfcoref.crf.table import MAX_OFFSET
from crfcoref.errors import TemplateError

_MACRO = re.compile(r"%x\[([^\[\]]*)\]")
_ROW = re.compile(r"(?P<anchors>[A-Za-z_]\w*(?:\.\w+)*)?(?P<offset>(?(anchors)[+-]|[+-]?)\d{1,9})?", re.ASCII)


@dataclass(frozen=True)
class Macro:
    anchors: tuple[str, ...]
    offset: int
    column: str

    def __str__(self) -> str:
        path = ".".join(self.anchors)
        row = f"{path}{self.offset:+d}" if path and self.offset else path or self.offset
        return f"%x[{row},{self.column}]"


@dataclass(frozen=True)
class Template:
    frame: str
    """The line with `%x` for each macro. As in CRF++, lines with equal frames share their weights."""
    macros: tuple[Macro, ...]
    place: str
    """The file and line, for messages."""

    @property
    def group(self) -> str:
        """The letters of the identifier: what an ablation removes together."""
        return re.split(r"[^A-Za-z_]", self.frame[1:])[0]

    def __str__(self) -> str:
        macros = iter(self.macros)
        return re.sub("%x", lambda _: str(next(macros)), self.frame)


@dataclass(frozen=True, eq=False)
class Templates:
    text: str
    unigrams: tuple[Template, ...]
    transitions: bool

    @classmethod
    def read(cls, path: Path) -> Templates:
        try:
            return cls.parse(path.read_text(encoding="utf-8-sig"), str(path))
        except OSError as error:
            raise TemplateError(f"{path}: cannot read the templates: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise TemplateError(f"{path}:{line}: not UTF-8. Save the file as UTF-8.") from error

    @classmethod
    def parse(cls, text: str, source: str = "templates") -> Templates:
        unigrams, transitions = [], False
        for number, raw in enumerate(text.splitlines(), 1):
            line, place = "".join(re.sub(r"(^|\s)#.*", "", raw).split()), f"{source}:{number}"
            if line.startswith("U"):
                unigrams.append(_parse_line(line, place))
            elif line.startswith("B") and "%" not in line:
                transitions = True
            elif line.startswith("B"):
                raise TemplateError(
                    f'{place}: CRFsuite has no equivalent of a "B" line with macros ({line}). '
                    'Use a bare "B", and move the macros to a "U" line.'
                )
            elif line:
                raise TemplateError(f'{place}: a line must start with "U", "B" or "#", not "{line[0]}".')
        if not unigrams:
            raise TemplateError(f'{source}: no features. Add a line such as "U1:%x[0,lower]".')
        return cls(text, tuple(unigrams), transitions)

    def __str__(self) -> str:
        """The features alone, in one spelling."""
        return "\n".join([*map(str, self.unigrams), *["B"] * self.transitions])


def _parse_line(line: str, place: str) -> Template:
    if "%" in _MACRO.sub("", line):
        raise TemplateError(f'{place}: a macro must have the form %x[row,column], but the line is "{line}".')
    macros = tuple(_parse_macro(inside, place) for inside in _MACRO.findall(line))
    return Template(_MACRO.sub("%x", line), macros, place)


def _parse_macro(inside: str, place: str) -> Macro:
    row, _, column = inside.partition(",")
    match = _ROW.fullmatch(row)
    if not (row and match and re.fullmatch(r"\w+", column)):
        raise TemplateError(f"{place}: cannot read %x[{inside}]. Write a row and a column, as in %x[-1,tag].")
    offset = int(match["offset"] or 0)
    if abs(offset) > MAX_OFFSET:
        raise TemplateError(f"{place}: %x[{inside}] reaches past the limit of {MAX_OFFSET} rows.")
    return Macro(tuple(match["anchors"].split(".")) if match["anchors"] else (), offset, column)
