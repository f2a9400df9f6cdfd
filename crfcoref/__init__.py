"""Pronoun resolution, coreference and discourse parsing with template-driven CRFs."""

from crfcoref.document import Document
from crfcoref.errors import CrfcorefError

__all__ = ["CrfcorefError", "Document"]
