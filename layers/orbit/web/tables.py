"""A page with a table: the same query shows a page of it, or with `format=csv` exports it whole."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from orbit.core.files import download_name
from orbit.core.listing import Query, Slice
from orbit.core.spreadsheet import open_csv
from orbit.team.access import Access
from orbit.web.render import render

Q = TypeVar("Q", bound=Query)

_UNEXPORTED = {"owner", "rank"}


def table_page(
    request: Request, template: str, query: Q, find: Callable[[Q], Slice[Any]], **values: object
) -> Response:
    if request.query_params.get("format") != "csv":
        return render(request, template, query=query, found=find(query), **values)
    access: Access = request.state.access
    site = getattr(request.state, "site", None)
    rows = [row.model_dump(mode="json", exclude=_UNEXPORTED) for row in find(query.unpaged()).items]
    for row in (row for row in rows if row.get("assignee")):
        row["assignee"] = access.names[row["assignee"]]
    name = download_name(
        site.id if site else access.team.id, template.rpartition("/")[2].replace(".html", ".csv")
    )
    # By signed link, since a Lambda's own reply may hold only 6 MB.
    with access.home.files.create(name) as path, open_csv(path) as write:
        write([*rows[:1], *(row.values() for row in rows)])
    return RedirectResponse(access.home.files.link(name), 303)
