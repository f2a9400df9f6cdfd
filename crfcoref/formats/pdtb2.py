"""PDTB pipe files, written with version 2's fields."""

from functools import partial

from crfcoref.formats import pdtb
from crfcoref.formats.pdtb import main_files, read

__all__ = ["files", "main_files", "read"]

files = partial(pdtb.files, version=pdtb.VERSION_2)
