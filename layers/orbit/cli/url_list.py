"""A list of pages as people save it: a line for each, or a spreadsheet with a column of them."""

import csv
import re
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
        lines = re.split(r"\r\n?|\n", webencodings.decode(data, "utf-8")[0])
        reader = csv.reader((f"{line}\n" for line in lines), delimiter=_separator(lines))
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except (OSError, csv.Error) as error:
        raise OrbitError(f"Orbit could not read {path.name}: {error}.") from None
    for start, (_, row) in enumerate(rows):
        for column in (column for column, cell in enumerate(row) if _ADDRESS.match(cell)):
            cells = ((number, "".join(row[column : column + 1])) for number, row in rows[start:])
            return [(number, cell) for number, cell in cells if cell and not cell.startswith("#")]
    return []


def _separator(lines: list[str]) -> str:
    """A comma may be part of an address, so it parts columns only where every row has one."""
    first = next((n for n, line in enumerate(lines) if re.search(r"(?i)https?://|^/", line)), 0)
    header = [line for line in lines[:first] if line.strip()][-1:]
    rows = [line for line in lines[first:] if line.strip() and not line.startswith("#")]
    for mark in ";,|":
        is_a_table = len(rows) > 1 or any(mark in line for line in header)
        if is_a_table and all(mark in line and "\t" not in line for line in rows):
            return mark
    return "\t"
