"""Writes what the Health and Pages pages read."""

from secrets import token_hex

from orbit.board.comparison import SNAPSHOT_OF_PAGES, snapshot_file
from orbit.board.health import Health, rollups_folder
from orbit.board.pages import PAGE_COLUMNS
from orbit.core.parquet import derive_parquet, write_parquet
from orbit.core.store import put
from orbit.core.tidy import tidy
from orbit.core.work import Work
from orbit.detectors.judgement import Judgement
from orbit.detectors.summary import health_of, overview_of, page_rows
from orbit.sources.crawl.stored import Published

HISTORY_LENGTH = 104

# After a break, a crawl fetches some pages again in a later part.
LINKS_OF_CRAWL = """
    WITH last AS (
        SELECT url, max(part) AS part, arg_max(status, part) AS status FROM rows GROUP BY url
    ),
    anchors AS (
        SELECT url AS source, unnest(content.anchors) AS anchor
        FROM rows SEMI JOIN last USING (url, part)
    )
    SELECT source, anchor.url AS target, anchor.text AS text, anchor.rel AS rel, status
    FROM anchors LEFT JOIN last ON last.url = anchor.url
"""


def publish_health(
    work: Work, site_id: str, judgement: Judgement, published: Published, caveats: list[str]
) -> None:
    files, folder = work.home.files, rollups_folder(site_id)
    before = work.home.store.get(Health, site_id)
    view = health_of(judgement, published.finished_at, caveats)
    [measured] = view.history
    measured.id = token_hex(4)
    earlier = [each for each in before.history if each.at < measured.at] if before else []
    view.history = [*earlier[1 - HISTORY_LENGTH :], measured]
    pages, links, overview = (
        f"{folder}/{measured.id}-{name}"
        for name in ("pages.parquet", "links.parquet", "overview.json")
    )
    with files.create(pages) as path:
        write_parquet(path, page_rows(judgement), PAGE_COLUMNS)
        with files.create(snapshot_file(site_id, measured)) as snapshot:
            derive_parquet(snapshot, [path], SNAPSHOT_OF_PAGES)
    with files.create(links) as path:
        derive_parquet(path, published.parts.paths(files), LINKS_OF_CRAWL)
    with files.create(overview) as path:
        path.write_text(overview_of(judgement).model_dump_json(), "utf-8")
    health = Health(
        owner=site_id,
        version=before.version if before else None,
        pages_file=pages,
        links_file=links,
        overview_file=overview,
        **vars(view),
    )
    work.commit(put(health))
    snapshots = (snapshot_file(site_id, each) for each in view.history)
    tidy(work, folder, [pages, links, overview, *snapshots])
