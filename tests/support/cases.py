"""Small sites, each built for one check to fire on or to stay quiet on."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from tests.support.website import Reply


@dataclass
class Case:
    check: str
    build: Callable
    at: set[str]
    """The paths at which the check fires. None of them makes this a quiet case."""
    says: str
    origin: str | None


def fires(check, build, says, at="/x", origin=None):
    return Case(check, build, set(at.split()), says, origin)


def quiet(check, build, origin=None):
    return Case(check, build, set(), "", origin)


def web(pages=None, /, *, unlinked="", robots=None, sitemap=None, **x):
    """A home page that links to all the pages, of which /x is made of the further arguments.

    A page is the parts of a sound one, a status, a path to redirect to, or a whole reply.
    """
    pages = {"/x": x, **(pages or {})}

    def build(site):
        linked = [path for path in pages if path not in ("/", *unlinked.split())]
        for path, page in {"/": {}, **pages}.items():
            if isinstance(page, dict):
                site.page(path, **{"links": linked if path == "/" else (), **page})
            elif isinstance(page, int):
                site.status(path, page)
            elif isinstance(page, str):
                site.redirect(path, page)
            else:
                site.routes[path] = page
        if robots is not None:
            site.robots(robots)
        if isinstance(sitemap, Reply):
            site.routes["/sitemap.xml"] = sitemap
        elif sitemap:
            site.sitemap(*sitemap.split())

    return build


def file(media_type, body=b"data", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(body, 200, {"Content-Type": media_type, **headers})


def loading(tag, path, reply, **more):
    """/x loads one file."""
    markup = {
        "img": f'<img src="{path}" alt="" width=9 height=9>',
        "script": f'<script src="{path}"></script>',
        "link": f'<link rel=stylesheet href="{path}">',
    }
    return web({path: reply}, unlinked=path, body=markup[tag], **more)


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


NOINDEX = meta("robots", "noindex")


def canonical(path):
    return f'<link rel=canonical href="{{origin}}{path}">'


def hreflang(**paths):
    return "".join(
        f'<link rel=alternate hreflang="{code.replace("_", "-")}" href="{{origin}}{path}">'
        for code, path in paths.items()
    )


def json_ld(data):
    data = {"@context": "https://schema.org", **data} if isinstance(data, dict) else data
    text = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{text}</script>'


def thing(kind, **properties):
    return {"@type": kind, **properties}
