"""Pronoun resolution, coreference and discourse parsing with template-driven CRFs."""

from crfcoref.coref.cast import Character
from crfcoref.document import Document
from crfcoref.errors import CrfcorefError
from crfcoref.linker import Linker
from crfcoref.tagger import Tagger

__all__ = ["Character", "CrfcorefError", "Document", "Linker", "Tagger"]
