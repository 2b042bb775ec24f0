from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)


def stamp(moment: datetime) -> str:
    """Spell a moment at a fixed width, so that keys sort in time order."""
    return moment.astimezone(UTC).strftime("%Y%m%dT%H%M%S.%fZ")


def unix_time() -> int:
    return int(now().timestamp())
