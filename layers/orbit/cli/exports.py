"""The report and the spreadsheets that commands write."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from orbit.cli.output import warn
from orbit.core.drafts import replacing
from orbit.core.errors import OrbitError
from orbit.core.spreadsheet import WriteRows, open_csv

if TYPE_CHECKING:
    from orbit.board.pages import FaultRow, PageRow
    from orbit.detectors.judgement import Judgement
    from orbit.sources.crawl.pages import Page

LINK_COLUMNS = ("source", "target", "text", "rel")


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """An earlier file of that name stays as it is, until the new one is whole."""
    try:
        with replacing(path) as draft:
            draft.touch()
            yield draft
    except OSError as error:
        raise OrbitError(f"Orbit could not write {path}: {error.strerror}.") from None
    warn(f"Wrote {path}.")


@contextmanager
def sheet(path: Path, columns: Iterable[str]) -> Iterator[WriteRows]:
    with writing(path) as draft, open_csv(draft) as write:
        write([columns])
        yield write


def write_sheets(folder: Path, pages: Iterable["PageRow"], faults: Iterable["FaultRow"]) -> None:
    from orbit.board.pages import PageRow

    for name, columns, rows in (
        ("pages.csv", [*PageRow.model_fields], pages),
        ("faults.csv", ["severity", "check", "url", "evidence"], faults),
    ):
        with sheet(folder / name, columns) as write:
            write([getattr(row, column) for column in columns] for row in rows)


class AuditExports:
    """Opened before the crawl, so that a folder that cannot be written wastes none."""

    def __init__(self, stack: ExitStack, report: Path | None, folder: Path | None) -> None:
        self._folder = folder
        self._report = report and stack.enter_context(writing(report))
        self._links = folder and stack.enter_context(sheet(folder / "links.csv", LINK_COLUMNS))

    def add_page(self, page: "Page") -> None:
        if self._links and page.content:
            self._links((page.url, a.url, a.text, a.rel) for a in page.content.anchors)

    def finish(self, judgement: "Judgement") -> None:
        if not (self._report or self._folder):
            return
        from orbit.board.pages import LEFT_OUT, FaultRow
        from orbit.core.clock import now
        from orbit.detectors.summary import health_of, overview_of, page_rows
        from orbit.web.report import report

        if self._folder:
            faults = (
                FaultRow(url=f.url, check=check.id, severity=check.severity, evidence=f.evidence)
                for check, found in judgement.faults.items()
                for f in found
            )
            pages = (row for row in page_rows(judgement) if row.status_class != LEFT_OUT)
            write_sheets(self._folder, pages, faults)
        if self._report:
            address, at = judgement.crawl.survey.address, now().astimezone()
            health = health_of(judgement, at, judgement.caveats())
            name = address.partition("://")[2].rstrip("/")
            self._report.write_text(
                report(name, address, health, overview_of(judgement), at), "utf-8"
            )
