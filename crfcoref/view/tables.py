"""Plain-text tables."""

from collections.abc import Sequence


def table(rows: Sequence[Sequence[object]], *, text_columns: int = 1) -> str:
    """Align rows of equal length: the first columns to the left, the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(
            cell.ljust(widths[at]) if at < text_columns else cell.rjust(widths[at])
            for at, cell in enumerate(row)
        )
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)
