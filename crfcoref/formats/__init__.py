"""Readers and writers for the field's formats, behind `read` and `write`."""

from crfcoref.formats.layout import locate
from crfcoref.formats.reading import read
from crfcoref.formats.registry import FORMATS, Format, format_named, format_of
from crfcoref.formats.source import ReadOptions
from crfcoref.formats.writing import write

__all__ = ["FORMATS", "Format", "ReadOptions", "format_named", "format_of", "locate", "read", "write"]
