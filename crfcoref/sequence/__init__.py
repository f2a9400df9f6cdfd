"""A general sequence labeller, for CRF++'s column files and templates."""

from crfcoref.sequence.labeller import Labeller

__all__ = ["Labeller"]
