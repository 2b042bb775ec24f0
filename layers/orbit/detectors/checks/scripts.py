"""What exists, or changes, only once scripts have run."""

from orbit.board.faults import Effort, Severity
from orbit.core.words import counted
from orbit.detectors.check import page_check, seen
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign


def _needs_rendering(crawl: Crawl) -> str | None:
    return (
        None if crawl.survey.rendered else "It needs rendering: `--render`, or the site's setting."
    )


def _was_rendered(crawl: Crawl, page: Page) -> bool:
    return Sign.RENDERED in page.signs


@page_check(
    severity=Severity.OPPORTUNITY,
    effort=Effort.LARGE,
    titles=(
        "1 page has its content only after scripts run",
        "{n} pages have their content only after scripts run",
    ),
    why="Google runs scripts, if later. Most AI crawlers and link previews never do.",
    unknown="Unless it renders, Orbit does not check what the scripts put on these pages.",
    plan=("Render the main text and links on the server, or when the site is built.",),
    can_tell=lambda crawl, page: not crawl.survey.rendered or _was_rendered(crawl, page),
)
def js_only_content(page: Page) -> str | None:
    if not page.is_indexable:
        return None
    if page.script_only:
        return f"As it is sent, it has scripts and {counted(page.words or 0, 'word')} of main text."
    return seen(page, Sign.SCRIPTED_CONTENT, "As it is sent, it has {}.")


@page_check(
    severity=Severity.WARNING,
    effort=Effort.MEDIUM,
    titles=(
        "A script changes 1 page's canonical or noindex",
        "Scripts change the canonical or noindex of {n} pages",
    ),
    why="Search engines get two answers, and Google never renders a page that comes with noindex.",
    plan=("Send the right canonical and robots rule in the HTML, and let no script change them.",),
    needs=_needs_rendering,
    can_tell=_was_rendered,
)
def js_changes_signals(page: Page) -> str | None:
    return seen(page, Sign.SCRIPTED_SIGNAL, "A script {}.")


@page_check(
    severity=Severity.INFO,
    effort=Effort.MEDIUM,
    titles=("A script fails on 1 page", "Scripts fail on {n} pages"),
    why="What the script was to show or do may be missing, for visitors and for Google.",
    unknown="Orbit renders without trackers, images and cookies, which a script may count on.",
    plan=("Open the page with the browser's console, and mend the error that is named.",),
    needs=_needs_rendering,
    can_tell=_was_rendered,
)
def script_errors(page: Page) -> str | None:
    return seen(page, Sign.SCRIPT_ERROR, "As it loads, a script stops with {}.")
