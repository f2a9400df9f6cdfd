"""A recipe file: its steps, and what each builds on."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from crfcoref.corpora.manifest import corpora_root
from crfcoref.errors import InputError, suggestion
from crfcoref.training.corpora import public_corpus

_KEYS = {
    "lexicon": ("language", "encoder"),
    "train": ("stages corpus base", "optional extra taught dev borrow encoder templates tables folds adapt"),
    "label": ("teacher texts", "encodings names"),
    "crossdoc": ("corpus frequencies", ""),
    "ship": ("base", "scores over"),
}
"""For each kind of step, the keys that it must have and those that it may."""
_CHOICES = {"tables": "current", "folds": "yes", "adapt": "yes", "encodings": "keep", "names": "zh"}
_STEP_KEYS = ("base", "teacher", "borrow", "taught", "over")
_CORPUS_KEYS = ("corpus", "extra", "dev", "frequencies")


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    lines: Mapping[str, str]
    folder: Path
    """The recipe's own, where relative paths start."""

    @property
    def kind(self) -> str:
        return self.lines["kind"]

    def get(self, key: str) -> str:
        return self.lines.get(key, "")

    def words(self, key: str) -> list[str]:
        return self.get(key).split()

    @property
    def needs(self) -> list[str]:
        named = (word.partition("/")[0] for key in _STEP_KEYS for word in self.words(key))
        return list(dict.fromkeys(named))

    @property
    def templates(self) -> Path | None:
        return self.folder / self.get("templates") if self.get("templates") else None

    @property
    def texts(self) -> dict[str, int | None]:
        """The corpora to label, each with the most words to take from it."""
        parts = (re.split(r":(?=\d+$)", word) for word in self.words("texts"))
        return {name: int(limit[0]) if limit else None for name, *limit in parts}

    @property
    def scores(self) -> dict[str, str]:
        """The layers to score, each with its corpus."""
        return {layer: corpus for layer, _, corpus in (word.partition(":") for word in self.words("scores"))}

    @property
    def optional(self) -> list[str]:
        """Those that are here of the corpora that cannot be fetched."""
        named = ((name, public_corpus(name)) for name in self.words("optional"))
        return [name for name, corpus in named if not corpus or corpus.is_in(corpora_root())]

    @property
    def corpora(self) -> list[str]:
        named = [word for key in _CORPUS_KEYS for word in self.words(key)]
        return list(dict.fromkeys([*named, *self.optional, *self.texts, *self.scores.values()]))


class Recipe(dict[str, Step]):
    """The steps by name, in the order of the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        parser = configparser.ConfigParser(interpolation=configparser.ExtendedInterpolation())
        try:
            parser.read_string(path.read_text("utf-8-sig"), str(path))
            for name in parser.sections():
                lines = {key: " ".join(value.split()) for key, value in parser[name].items()}
                self[name] = Step(name, lines, path.parent)
            for step in self.values():
                self._check(step)
            TopologicalSorter({name: step.needs for name, step in self.items()}).prepare()
        except (configparser.Error, UnicodeDecodeError) as error:
            raise InputError(f"{path}: {error}") from None
        except CycleError as error:
            raise InputError(f"{path}: these steps need each other: {', '.join(error.args[1])}.") from None

    def _check(self, step: Step) -> None:
        place = f"{self.path}: [{step.name}]"
        if not re.fullmatch(r"\w[\w-]*", step.name):
            raise InputError(f"{place} may have only letters, digits and hyphens in its name.")
        if step.get("kind") not in _KEYS:
            raise InputError(f'{place} needs a "kind", which is one of: {", ".join(_KEYS)}.')
        required, optional = map(str.split, _KEYS[step.kind])
        for key, value in step.lines.items():
            if key not in (known := ("kind", *required, *optional)):
                raise InputError(f'{place} takes no "{key}".{suggestion(key, known)}')
            if value != _CHOICES.get(key, value):
                raise InputError(f'{place} may have "{key} = {_CHOICES[key]}", or else no such line.')
        for key in required:
            if not step.get(key):
                raise InputError(f'{place} needs "{key}".')
        for name in step.needs:
            if name not in self:
                raise InputError(f'{place} builds on "{name}", which is no step.{suggestion(name, self)}')
        if any(self[name].get("kind") != "ship" or self[name].get("over") for name in step.words("over")):
            raise InputError(f'{place} can only be shipped "over" a model that stands alone.')

    def named(self, names: Iterable[str]) -> list[Step]:
        wanted = set(names)
        for name in sorted(wanted - self.keys()):
            raise InputError(f'{self.path}: no step or model named "{name}".{suggestion(name, self)}')
        return [step for step in self.values() if step.name in wanted]

    def leading_to(self, names: Iterable[str]) -> list[Step]:
        """Return the steps, and all that they build on."""
        found = {step.name for step in self.named(names)}
        while more := {need for name in found for need in self[name].needs} - found:
            found |= more
        return self.named(found)

    def language(self, step: Step) -> str:
        return step.get("language") or self.language(self[step.words("base")[0]])

    def encoder(self, step: Step) -> str:
        """Return the encoder that a step's model reads, if any. A lexicon only takes clusters from one."""
        if step.kind == "lexicon":
            return ""
        others = (self.encoder(self[name]) for key in ("base", "borrow") for name in step.words(key))
        return step.get("encoder") or next(filter(None, others), "")
