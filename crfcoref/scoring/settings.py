"""The choices that change a score."""

from dataclasses import dataclass
from typing import Literal

from crfcoref.errors import InputError


@dataclass(frozen=True, slots=True)
class Settings:
    """The defaults are the CoNLL-2012 scorer's. CorefUD's are `match="head", singletons=False`."""

    match: Literal["exact", "partial", "head"] = "exact"
    singletons: bool = True
    zeros: Literal["dependency", "position"] = "dependency"
    """Whether mentions headed by empty nodes are paired by their dependencies, or only by their place."""
    ignore_words: bool = False
    """Pair tokens by position, however they are spelled."""

    def __post_init__(self) -> None:
        if self.match not in ("exact", "partial", "head"):
            raise InputError(f'match should be exact, partial or head, not "{self.match}"')
        if self.zeros not in ("dependency", "position"):
            raise InputError(f'zeros should be dependency or position, not "{self.zeros}"')

    def __str__(self) -> str:
        words = ", words not compared" * self.ignore_words
        singletons = "with singletons" if self.singletons else "no singletons"
        return f"{self.match} match, {singletons}, zeros by {self.zeros}{words}"
