"""Print results as a Markdown table, row by row as they come."""

from collections.abc import Iterable, Sequence


def print_header(names: Sequence[str]) -> None:
    print_row(names)
    print("|---" * len(names) + "|", flush=True)


def print_row(cells: Iterable[object]) -> None:
    """A float gets three decimals."""
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    print_header(header)
    for row in rows:
        print_row(row)
    print()
