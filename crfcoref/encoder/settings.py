"""How much of an encoder runs, and on how much text at a time. A model's card records it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from crfcoref.errors import InputError


class Known(NamedTuple):
    revision: str
    licence: str


KNOWN = {
    "FacebookAI/roberta-base": Known("e2da8e2f811d1448a5b465c236feacd80ffbac7b", "MIT"),
    "FacebookAI/roberta-large": Known("722cf37b1afa9454edce342e7895e588b6ff1d59", "MIT"),
    "FacebookAI/xlm-roberta-base": Known("e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", "MIT"),
}

_WINDOW, _BEFORE, _AFTER = 512, 56, 16
_LEAST_OWN = 32
_MOST_ATTENDED = 9  # each layer's attention takes about 0.4 kB a token


@dataclass(frozen=True)
class Settings:
    """The defaults are those of a card that records none."""

    layers: int | None = None
    """How many of the checkpoint's layers run."""
    attended: int | None = None
    """Of how many of the last of those the attention is kept."""
    window: int = 416
    """The most pieces that the encoder reads at once, with its two marks for start and end."""
    before: int = 128
    after: int = 32
    """The pieces of context around those that a window answers for."""

    def __post_init__(self) -> None:
        least = min(self.before, self.after, self.layers or 0, self.attended or 0)
        if least < 0 or not self.before + self.after + _LEAST_OWN <= self.window <= _WINDOW:
            raise InputError("the encoder's settings")

    @classmethod
    def of_new_model(cls, layers: int, longest_input: int) -> Settings:
        attended = min(usual_attended(layers), _MOST_ATTENDED)
        return cls(layers, attended, min(_WINDOW, longest_input), _BEFORE, _AFTER)


def usual_layers(available: int) -> int:
    """A checkpoint's top layers serve its pretraining and add little here, so a sixth is left out."""
    return available - available // 6


def usual_attended(layers: int) -> int:
    return layers - layers // 3
