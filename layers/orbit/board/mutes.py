"""A mute keeps a check off the board for good, for a whole site or for some of its paths."""

from datetime import datetime
from fnmatch import fnmatchcase
from hashlib import sha256
from typing import ClassVar
from urllib.parse import unquote

from orbit.board.faults import Fault
from orbit.board.signals import BoardRecord
from orbit.core.urls import path_of


class Mute(BoardRecord):
    kind: ClassVar[str] = "mute"

    family: str
    pattern: str
    """A whole path with its query, in which * stands for anything."""
    by: str
    at: datetime

    def row_name(self) -> str:
        return sha256(f"{self.family} {self.pattern}".encode()).hexdigest()[:16]

    def covers(self, fault: Fault, family: str) -> bool:
        """`family` is that of the fault's card."""
        if self.family != (fault.check or family):
            return False
        only_stars = unquote(self.pattern).replace("[", "[[]").replace("?", "[?]")
        return fnmatchcase(unquote(path_of(fault.url)), only_stars)
