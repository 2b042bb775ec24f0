"""What a screen reader stumbles on."""

from orbit.board.faults import Severity
from orbit.detectors.causes import Cause
from orbit.detectors.check import is_no_shell, page_check, seen
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign


@page_check(
    severity=Severity.INFO,
    cause=Cause.ACCESSIBILITY,
    titles=(
        "1 page has a field or button with no name",
        "{n} pages have fields or buttons with no name",
    ),
    why="A screen reader can say only “edit text” or “button”.",
    unknown="Orbit does not measure contrast, nor see what a style sheet hides.",
    plan=("Give each field a `<label>`, and each button text or an `aria-label`.",),
)
def accessibility_basics(page: Page) -> str | None:
    return seen(page, Sign.UNNAMED_CONTROL, "Nothing labels {}.", if_listable=True)


@page_check(
    severity=Severity.INFO,
    cause=Cause.ACCESSIBILITY,
    titles=("1 page skips a heading level", "{n} pages skip a heading level"),
    why="People who move through a page by its headings lose their place. Search is not affected.",
    plan=("Choose each heading's level by the outline, and its size by a style.",),
    can_tell=is_no_shell,
)
def heading_order(page: Page) -> str | None:
    return seen(page, Sign.SKIPPED_HEADING, "It has {}.", if_listable=True)
