"""A card's pages: the first hundred in its row, and a longer list whole in a file."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from itertools import accumulate, chain, groupby, islice

from pydantic import TypeAdapter
from pydantic_core import to_json

from orbit.board.faults import Fault
from orbit.board.signals import PageList
from orbit.core.files import Files, folder_of
from orbit.core.topology import Room

SHOWN_PAGES = 100
# A card holds two lists beside all that people write, within a row's 400 KB.
SHOWN_BYTES = 80 * 1024


def lists_folder(site_id: str) -> str:
    return f"{folder_of(Room.BOARD, site_id)}/pages"


class PageLists:
    def __init__(self, files: Files, site_id: str) -> None:
        self._files = files
        self._folder = lists_folder(site_id)

    def write(self, faults: Iterable[Fault]) -> PageList:
        """The same faults give an equal list, in whatever order they come."""
        ordered = sorted(faults, key=lambda fault: (-fault.weight, fault.url, fault.check))
        by_page = (list(group) for _, group in groupby(ordered, key=lambda fault: fault.url))
        first = list(islice(by_page, SHOWN_PAGES))
        sizes = accumulate(len(to_json(group)) for group in first)
        weights = {fault.url: fault.weight for fault in ordered}
        pages = PageList(
            shown=[*chain(*first[: sum(size <= SHOWN_BYTES for size in sizes)])],
            total=len(weights),
            weight=sum(weights.values()),
            checks=sorted({fault.check for fault in ordered} - {""}),
        )
        if len(pages.shown) < len(ordered):
            whole = to_json(ordered)
            pages.file = f"{self._folder}/{sha256(whole).hexdigest()[:24]}.json"
            with self._files.create(pages.file) as path:
                path.write_bytes(whole)
        return pages

    def read(self, pages: PageList) -> list[Fault]:
        if pages.file is None:
            return pages.shown
        return _faults().validate_json(self._files.path(pages.file).read_bytes())


@cache
def _faults() -> TypeAdapter[list[Fault]]:
    return TypeAdapter(list[Fault])
