"""Keys: one for each purpose, so that a function holds only those that its work needs."""

import os
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from secrets import token_urlsafe
from tempfile import NamedTemporaryFile

from orbit.core.errors import StorageError


class Purpose(StrEnum):
    LINKS = "links"
    CMS = "cms"
    CRAWL = "crawl"
    MAIL = "mail"
    VENDORS = "vendors"


Keys = Callable[[Purpose], bytes]


def stretch(secret: str) -> bytes:
    """A long random secret, as the 32 bytes that ciphers take."""
    return sha256(secret.encode()).digest()


def key_in_folder(folder: Path, purpose: Purpose) -> bytes:
    """Read a key that only this user can read. Of processes that race to make it, one wins."""
    path = folder / purpose
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with NamedTemporaryFile(dir=folder, buffering=0) as draft, suppress(FileExistsError):
                draft.write(token_urlsafe(48).encode())
                os.fsync(draft.fileno())
                path.hardlink_to(draft.name)
        return stretch(path.read_text())
    except OSError as error:
        raise StorageError(folder, error.strerror) from error
