"""Putting a model that was built in its place, without harm to those that build on the one there."""

from __future__ import annotations

import shutil
from contextlib import suppress
from pathlib import Path

from crfcoref.errors import ModelError
from crfcoref.model import files_of_base, own_files, read_card
from crfcoref.outputs.drafts import swapped
from crfcoref.training.digests import digest_of_files


def install(built: Path, place: Path) -> None:
    if digest_of_files([built]) == digest_of_files([place]):
        return
    with swapped(place, own_files(place)) as draft:
        shutil.copytree(built, draft, dirs_exist_ok=True)
        for card in place.parent.glob("*/card.json"):
            with suppress(ModelError):  # a neighbour that does not open has nothing to lose
                _hand_over(place.resolve(), draft, card.parent)


def _hand_over(old: Path, new: Path, neighbour: Path) -> None:
    """Give a model its own copy of each file that it reads from `old`, and that `new` will not have."""
    for own, lent in files_of_base(neighbour, read_card(neighbour).get("base")).items():
        successor = new / own.relative_to(neighbour)
        if lent.is_relative_to(old) and digest_of_files([lent]) != digest_of_files([successor]):
            shutil.copyfile(lent, own)
