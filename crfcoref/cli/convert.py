"""`crfcoref convert`."""

from crfcoref.cli.options import Encoding, From, IdField, Inputs, Output, Quiet, Raw, TextField, To
from crfcoref.formats import ReadOptions
from crfcoref.jobs.streams import STANDARD_OUTPUT, Destination, input_files, read_all
from crfcoref.outputs.guard import Guard


def convert(
    inputs: Inputs = None,
    output: Output = STANDARD_OUTPUT,
    from_: From = None,
    to: To = None,
    text_field: TextField = "text",
    id_field: IdField = "id",
    encoding: Encoding = "utf-8",
    raw: Raw = None,
    quiet: Quiet = False,
) -> None:
    """Write documents and their annotations in another format."""
    from crfcoref.review.journal import LINKS, kind_of

    of_links = inputs and all(kind_of(path) == LINKS for path in inputs)
    destination = Destination(output, to, table="entities" if of_links else "csv", quiet=quiet)
    options = ReadOptions(encoding, text_field, id_field, raw=raw)
    with Guard(output):
        destination.write(read_all(input_files(inputs, from_, options)))
