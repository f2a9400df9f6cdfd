"""Faults that the user can mend. The command line prints their message and no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class CrfcorefError(Exception):
    """The base of every error that crfcoref raises on purpose."""


class InputError(CrfcorefError):
    """A text, corpus or option cannot be used."""


class OutputError(CrfcorefError):
    """The output cannot be written without harm."""


class TemplateError(CrfcorefError):
    """A template file is faulty."""


class ModelError(CrfcorefError):
    """A model is missing, damaged or from a newer release."""


class TrainingError(CrfcorefError):
    """The data cannot train the stage."""


class NoExamplesError(TrainingError):
    """The data has nothing that the stage learns from."""


def suggestion(name: str, choices: Iterable[str]) -> str:
    """Return ' Did you mean "x"?' for the choice closest to `name`, or nothing if none is close."""
    close = get_close_matches(name, list(choices), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""
