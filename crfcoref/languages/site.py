"""A pronoun's place in its sentence, as a language's module sees it when it rewrites the text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Site(NamedTuple):
    """Tokens are counted over the batch."""

    words: Sequence[str]
    tags: Sequence[str]
    relations: Sequence[str]
    text: Callable[[int, int], str]
    """Gives the text from one token to another, as it is written."""
    sentence: range
    pronoun: int
    governor: int
    """The token that the pronoun hangs from."""
    owned_end: int
    """For a possessive, the last token of the thing owned."""
    owns: bool
    leans: bool
    """Whether a verb is attached to its end, as in "she's"."""
    gap: str | None
    """What parts it from the word before; None if the two are one contraction."""
    plural: bool
    """This and the rest describe the referent."""
    feminine: bool
    bare: bool
    """Whether it is a common noun without a determiner."""

    def word(self, token: int) -> str:
        """Return a word of the sentence in lower case, or "" past its ends."""
        return self.words[token].lower() if token in self.sentence else ""

    def tag(self, token: int) -> str:
        return self.tags[token] if token in self.sentence else ""


class Placed(NamedTuple):
    """The words that replace a run of tokens."""

    first: int
    last: int
    words: str
