"""The linkers by name. Each is imported only when it is asked for."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from crfcoref.coref.resolution import Resolution
from crfcoref.errors import InputError, suggestion

DEFAULT = "default"
STAGES = (
    "mentions",
    "boundaries",
    "phrases",
    "speakers",
    "candidates",
    "anaphoricity",
    "contenders",
    "tournament",
    "confidence",
    "referents",
    "participants",
)
"""The stages of the default linker."""
_LINKERS = {
    DEFAULT: "resolution.Resolution",
    "sieve": "linkers.sieve.Sieve",
    "rule-weight": "linkers.rule_weight.RuleWeight",
}
NAMES = tuple(_LINKERS)


def linker_named(name: str) -> type[Resolution]:
    """Return a linker. A rule-based one may come with the user's own file: "sieve:passes.txt"."""
    name, _, path = name.partition(":")
    if name not in _LINKERS:
        raise InputError(f'no linker named "{name}".{suggestion(name, NAMES)} There are: {", ".join(NAMES)}.')
    module, _, title = _LINKERS[name].rpartition(".")
    linker = getattr(import_module(f"crfcoref.coref.{module}"), title)
    if path and not hasattr(linker, "reading"):
        raise InputError(f'the linker "{name}" takes no file of rules. Only sieve and rule-weight do.')
    return linker.reading(Path(path)) if path else linker
