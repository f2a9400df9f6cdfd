"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crfcoref.formats import FORMATS

_WRITTEN = ", ".join(name for name, format in FORMATS.items() if format.output)
_READ = ", ".join(name for name, format in FORMATS.items() if format.readable)

Inputs = Annotated[
    list[Path] | None,
    Argument(metavar="INPUT...", help="Files, folders, or - for standard input.", show_default=False),
]
Output = Annotated[
    str,
    Option(
        "--output",
        "-o",
        metavar="OUT",
        help="A file, whose ending sets the format, or a folder/.",
        show_default=False,
    ),
]
From = Annotated[str | None, Option("--from", metavar="FORMAT", help=f"The input's format: {_READ}.")]
To = Annotated[str | None, Option("--to", metavar="FORMAT", help=f"The output's format: {_WRITTEN}, view.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The input's encoding. Output is UTF-8.")]
TextField = Annotated[str, Option(metavar="NAME", help="The JSON field or CSV column that holds the text.")]
IdField = Annotated[str, Option(metavar="NAME", help="The JSON field or CSV column that holds the id.")]
Raw = Annotated[
    Path | None, Option(metavar="PATH", help="The texts of PDTB pipe files or CDC XML: a file or a folder.")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
