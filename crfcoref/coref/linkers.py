"""The linkers by name."""

from __future__ import annotations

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
_LINKERS = {DEFAULT: Resolution}


def linker_named(name: str) -> type[Resolution]:
    if name not in _LINKERS:
        raise InputError(
            f'no linker named "{name}".{suggestion(name, _LINKERS)} There are: {", ".join(_LINKERS)}.'
        )
    return _LINKERS[name]
