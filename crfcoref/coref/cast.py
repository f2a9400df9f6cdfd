"""A cast list: the people that the user knows to be in a text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crfcoref.errors import InputError
from crfcoref.syntax.vocabulary import normalised

GENDERS = ("-", "masculine", "feminine")


@dataclass(frozen=True)
class Character:
    """A person's mentions by name or alias form one chain, apart from every other character's."""

    name: str
    aliases: Sequence[str] = ()
    gender: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.aliases, list | tuple):
            raise InputError(f'the aliases of "{self.name}" must be a list.')
        if not all(isinstance(name, str) and name.strip() for name in (self.name, *self.aliases)):
            raise InputError("a character's name and aliases must be text, and not empty.")
        if self.gender not in (None, *GENDERS[1:]):
            raise InputError(
                f'the gender of "{self.name}" must be "masculine" or "feminine", or be left out.'
            )


def name_key(name: str) -> str:
    """Return a name without what varies in writing it: case, spacing and full stops."""
    return "".join(normalised(name).lower().replace(".", "").split())


def index_cast(cast: Sequence[Character]) -> dict[str, int]:
    """Return the place in the cast of each name's key."""
    index: dict[str, int] = {}
    for place, character in enumerate(cast):
        for name in (character.name, *character.aliases):
            if index.setdefault(name_key(name), place) != place:
                other = cast[index[name_key(name)]].name
                raise InputError(f'"{name}" names both {other} and {character.name} in the cast.')
    return index
