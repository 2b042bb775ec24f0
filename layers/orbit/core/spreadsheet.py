"""CSV files that a spreadsheet opens as text."""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

_FORMULA_STARTS = ("=", "+", "-", "@")

WriteRows = Callable[[Iterable[Iterable[object]]], None]


@contextmanager
def open_csv(path: Path) -> Iterator[WriteRows]:
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL)
        yield lambda rows: writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    """A leading quote keeps a spreadsheet from running a cell as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
