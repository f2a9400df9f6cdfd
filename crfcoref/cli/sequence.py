"""What `train` and `tag` do with a plain labeller."""

from pathlib import Path

from crfcoref.errors import InputError
from crfcoref.formats import FORMATS, ReadOptions, format_named
from crfcoref.formats.source import Source
from crfcoref.formats.writing import is_folder, output_file
from crfcoref.jobs.streams import input_files


def column_files(paths: list[Path] | None, options: ReadOptions) -> list[Source]:
    return [source for source, _ in input_files(paths, "columns", options)]


def tag_columns(model: str, inputs: list[Path] | None, output: str, to: str | None, encoding: str) -> None:
    from crfcoref.sequence.files import tagged_lines
    from crfcoref.sequence.labeller import Labeller

    if is_folder(output) or (to and format_named(to) is not FORMATS["columns"]):
        raise InputError(f"{model} is a plain labeller, which writes one file of columns.")
    sources, labeller = column_files(inputs, ReadOptions(encoding)), Labeller.load(model)
    with output_file(Path(output)) as file:
        file.writelines(tagged_lines(labeller, sources))
