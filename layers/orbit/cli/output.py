"""The terminal. Crawled text is printed as text: never as markup, nor as control codes."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import islice

import typer

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"critical": "red", "warning": "yellow", "failed": "red", "problem": "red"}


def say(text: str = "", *, bold: bool = False) -> None:
    typer.secho(_plain(text), bold=bold or None)


def warn(text: str) -> None:
    typer.echo(_plain(text), err=True)


def print_json(value: object) -> None:
    from pydantic_core import to_json

    typer.echo(to_json(value, ensure_ascii=True))


def print_json_with_lists(head: Mapping[str, object], **lists: Iterable[object]) -> None:
    """Print one object, whose long lists are never in memory whole."""
    from pydantic_core import to_json

    typer.echo(to_json(head, ensure_ascii=True)[:-1], nl=False)
    for name, items in lists.items():
        typer.echo(f',"{name}":['.encode(), nl=False)
        rest, comma = iter(items), b""
        while chunk := list(islice(rest, 5000)):
            typer.echo(comma + to_json(chunk, ensure_ascii=True)[1:-1], nl=False)
            comma = b","
        typer.echo(b"]", nl=False)
    typer.echo(b"}")


def report(value: object, sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        say(sentence)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        *(Column(header, overflow="fold") for header in headers), box=None, pad_edge=False
    )
    for row in rows:
        table.add_row(*(Text(_plain(cell), style=_COLOURS.get(cell, "")) for cell in row))
    # In a pipe a row stays on one line, for grep.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    typer.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """Give a function that shows a label, the work done and its total, where a person watches."""
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), "{task.fields[count]}", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None, count="")

        def show(label: str, done: int, total: int | None) -> None:
            count = f"{done:,} of {total:,} found" if total else ""
            # Rich stops its clock at a full bar, and a crawl may yet find more.
            bar.update(
                task, description=label, completed=done, total=(total or done) + 1, count=count
            )

        yield show


def _plain(text: str) -> str:
    return _CONTROL.sub(" ", text)
