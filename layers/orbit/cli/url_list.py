"""A list of pages as people save it: a line for each, or a spreadsheet with a column of them."""

import csv
import re
from io import StringIO
from pathlib import Path

import webencodings

from orbit.core.errors import OrbitError
from orbit.core.scope import Scope
from orbit.core.urls import origin_of, page_url
from orbit.core.words import quoted

MAX_MEGABYTES = 100

_ADDRESS = re.compile(r"https?://|/", re.IGNORECASE)


def read_url_list(path: Path, address: str) -> list[str]:
    """With no address given, the site is the first page's origin."""
    urls: dict[str, None] = {}
    for number, entry in _entries(path):
        where = f"Line {number} of {path.name}"
        if "\ufffd" in entry:
            raise OrbitError(f"{where} is not valid text. Save the file as UTF-8.")
        url = page_url(address or entry, entry) if _ADDRESS.match(entry) else None
        if url is None:
            raise OrbitError(
                f"{where}, {quoted(entry, 60)}, is no whole address. Begin it with https://, "
                "or with / if you also give the site's address."
            )
        address = address or origin_of(url) + "/"
        if not Scope(address).holds(url):
            raise OrbitError(f"{where}, {url}, is no page of {address}. Audit one site at a time.")
        urls[url] = None
    if not urls:
        raise OrbitError(f"{path.name} holds no address. Put one on each line, from https:// on.")
    return [*urls]


def _entries(path: Path) -> list[tuple[int, str]]:
    """The cells of the first column that holds addresses, from the first of them on."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 1024**2 + 1)
        if len(data) > MAX_MEGABYTES * 1024**2 or data.startswith(b"PK\x03\x04"):
            raise OrbitError(f"{path.name} must be text or CSV, of up to {MAX_MEGABYTES} MB.")
        text = webencodings.decode(data, "utf-8")[0]
        tables = [_Table(text, mark) for mark in "\t;,|"]
    except (OSError, csv.Error) as error:
        raise OrbitError(f"Orbit could not read {path.name}: {error}.") from None
    return next((table for table in tables if table.has_columns), tables[0]).entries


class _Table:
    def __init__(self, text: str, separator: str) -> None:
        reader = csv.reader(StringIO(text, newline=None), delimiter=separator)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        rows = [(line, row) for line, row in rows if any(row) and not row[0].startswith("#")]
        places = (
            (start, column)
            for start, (_, row) in enumerate(rows)
            for column, cell in enumerate(row)
            if _ADDRESS.match(cell)
        )
        start, column = next(places, (len(rows), 0))
        cells = ((line, "".join(row[column : column + 1])) for line, row in rows[start:])
        self.entries = [(line, cell) for line, cell in cells if cell]
        # A comma may be part of an address, so it parts columns only if every row has one.
        split = [len(row) > 1 for _, row in rows[max(start - 1, 0) :]]
        self.has_columns = bool(self.entries) and sum(split) > 1 and all(split[bool(start) :])
