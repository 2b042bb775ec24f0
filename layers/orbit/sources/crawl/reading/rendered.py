"""A page as it stands after its scripts have run, and what they changed."""

from dataclasses import dataclass, field, replace

from orbit.core.answers import Response
from orbit.core.urls import origin_of
from orbit.core.words import counted, quoted, some_of
from orbit.sources.crawl.pages import FEW_WORDS, Content, Page
from orbit.sources.crawl.reading import html
from orbit.sources.crawl.reading.serving import read_serving
from orbit.sources.crawl.signs import Sign

_FEWEST_SCRIPTED_LINKS = 5
# These are about the HTML as it is sent.
_AS_SENT = (Sign.NO_CHARSET, Sign.BLOCKING_SCRIPTS, Sign.HEAD_TAG_IN_BODY, Sign.SECRET)


@dataclass
class Rendering:
    html: str = ""
    errors: list[str] = field(default_factory=list)
    leads_to: str | None = None
    is_whole: bool = True
    """Its scripts got all that they asked for, so their errors are their own."""


def with_rendering(sent: Page, response: Response, rendering: Rendering | None) -> Page:
    """With no rendering, the page has no scripts to run."""
    page = _reread(sent, response, rendering.html) if rendering else sent
    if rendering and rendering.leads_to:
        page = replace(sent, refreshes=True, links=[*sent.links, rendering.leads_to])
        page.signs[Sign.SENDS_ON] = f"{rendering.leads_to} by a script"
    elif rendering and not page.script_only:
        if added := _added_content(sent, page):
            page.signs[Sign.SCRIPTED_CONTENT] = added
        if change := _changed_signal(sent, page):
            page.signs[Sign.SCRIPTED_SIGNAL] = change
    if rendering and rendering.errors and rendering.is_whole:
        page.signs[Sign.SCRIPT_ERROR] = some_of([*map(quoted, dict.fromkeys(rendering.errors))])
    # Google does not render a page that comes with noindex.
    page.noindex = sent.noindex or page.noindex
    if rendering is None or rendering.is_whole:
        page.signs[Sign.RENDERED] = ""
    return page


def _reread(sent: Page, response: Response, markup: str) -> Page:
    built = replace(response, body=markup.encode(), charset="utf-8")
    if sent.content is None or html.nests_too_deep(built.body):
        return sent
    page = Page(sent.url, sent.role, sent.status, fetched_at=sent.fetched_at, seconds=sent.seconds)
    page.content = Content(sent.content.headers)
    read_serving(page, response)
    html.read_page(page, page.content, html.parse(built), built)
    page.signs = {sign: seen for sign, seen in page.signs.items() if sign not in _AS_SENT}
    page.signs |= {sign: seen for sign, seen in sent.signs.items() if sign in _AS_SENT}
    return page


def _added_content(sent: Page, page: Page) -> str | None:
    before, after = sent.words or 0, page.words or 0
    if sent.script_only or (after - before >= FEW_WORDS and after > 4 * before):
        return f"{counted(before, 'word')} of main text, and {after:,} after its scripts have run"
    root = origin_of(page.url) + "/"
    had, has = (sum(url.startswith(root) for url in each.links) for each in (sent, page))
    if has - had >= _FEWEST_SCRIPTED_LINKS and has > 4 * had:
        return f"{counted(had, 'link')} within the site, and {has:,} after its scripts have run"
    return None


def _changed_signal(sent: Page, page: Page) -> str | None:
    if sent.noindex and not page.noindex:
        return f"removes {sent.noindex}"
    # Adding noindex is how a script-built site is meant to say "not found".
    if page.noindex and not sent.noindex and Sign.NOTHING_HERE not in page.signs:
        return f"adds {page.noindex}"
    before, after = (sorted(set(each.canonicals)) or [each.url] for each in (sent, page))
    if before != after:
        was, now = (some_of(each.canonicals) or "none" for each in (sent, page))
        return f"changes its canonical from {was} to {now}"
    return None
