"""Which URLs belong to a site."""

from orbit.core.urls import origin_of

_PAGE_FILES = (".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".jsp")


class Scope:
    """A site's address and all below it. `/docs/intro.html` stands for its folder, `/docs/`."""

    def __init__(self, address: str) -> None:
        self.origin = origin_of(address)
        path = address[len(self.origin) :].partition("?")[0]
        folder, _, last = path.rpartition("/")
        self._prefix = folder if last.lower().endswith(_PAGE_FILES) else path.rstrip("/")
        self.origins = _twins(self.origin)

    @property
    def folder(self) -> str:
        return f"{self.origin}{self._prefix}/"

    def holds(self, url: str) -> bool:
        """Whether a URL is one of the site's pages, under any spelling of its origin."""
        if not self.hosts(url):
            return False
        path = url[len(origin_of(url)) :]
        return path.startswith(self._prefix) and path[len(self._prefix) :][:1] in ("", "/", "?")

    def hosts(self, url: str) -> bool:
        return url.startswith(self.origins)

    def on_own_origin(self, url: str) -> str:
        return self.origin + url[len(origin_of(url)) :] if self.hosts(url) else url


def _twins(origin: str) -> tuple[str, ...]:
    """http and https, with and without www. An origin with a port of its own has no twins."""
    host = origin.partition("://")[2]
    if ":" in host.rpartition("]")[2]:
        return (f"{origin}/",)
    bare = host.removeprefix("www.")
    return tuple(f"{scheme}://{www}{bare}/" for scheme in ("https", "http") for www in ("", "www."))
