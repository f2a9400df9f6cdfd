"""The choices that change a score."""

from dataclasses import dataclass
from typing import Literal

from crfcoref.errors import InputError


@dataclass(frozen=True, slots=True)
class Settings:
    """The defaults are CoNLL-2012's. CorefUD's are `match="head", singletons=False, heads="first"`."""

    match: Literal["exact", "partial", "head"] = "exact"
    singletons: bool = True
    zeros: Literal["dependency", "position"] = "dependency"
    """Whether mentions headed by empty nodes are paired by their dependencies, or only by their place."""
    ignore_words: bool = False
    """Pair tokens by position, however they are spelled."""
    heads: Literal["tree", "first"] = "tree"
    """The head of a mention that states none: from the dependency tree, or its first word."""

    def __post_init__(self) -> None:
        if self.match not in ("exact", "partial", "head"):
            raise InputError(f'match should be exact, partial or head, not "{self.match}"')
        if self.zeros not in ("dependency", "position"):
            raise InputError(f'zeros should be dependency or position, not "{self.zeros}"')
        if self.heads not in ("tree", "first"):
            raise InputError(f'heads should be tree or first, not "{self.heads}"')

    def __str__(self) -> str:
        words = ", words not compared" * self.ignore_words
        singletons = "with singletons" if self.singletons else "no singletons"
        head = "from the dependency tree" if self.heads == "tree" else "its first word"
        heads = f" (a mention's head is as stated, or else {head})" * (self.match != "exact")
        return f"{self.match} match{heads}, {singletons}, zeros by {self.zeros}{words}"
