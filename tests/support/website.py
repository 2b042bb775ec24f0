"""A website on loopback that a test writes, changes and watches."""

import sys
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

HTML = "text/html; charset=utf-8"
CACHED = {"Cache-Control": "max-age=86400"}


@dataclass
class Reply:
    body: object = ""
    """Text, bytes, or an iterator of bytes to stream."""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    at: float


def word_for(text):
    """Letters only, so that no two pages differ just in their numbers."""
    return str(crc32(text.encode())).translate(str.maketrans("0123456789", "abcdefghij"))


def prose(seed, words=60):
    """Text that no other seed's is like."""
    return " ".join(word_for(f"{seed} {number}")[:7] for number in range(words))


def html(name, *, links=(), title=None, description=None, h1="Heading", head="", body="", **more):
    """A page with no fault, unless the test asks for one."""
    word = word_for(name)
    title = f"The page at {name[:30]}" if title is None else title
    description = f"All that there is to say about {word}." if description is None else description
    parts = {
        "lang": 'lang="en"',
        "viewport": '<meta name="viewport" content="width=device-width">',
        "icon": '<link rel="icon" href="data:,">',
        "menu": '<nav><a href="/">Home page</a></nav>',
        "text": prose(name),
    } | more
    anchors = " ".join(f'<a href="{link}">Another page</a>' for link in links)
    return (
        f"<!doctype html><html {parts['lang']}><head><title>{title}</title>"
        f'<meta name="description" content="{description}">{parts["viewport"]}{parts["icon"]}{head}'
        f"</head><body>{parts['menu']}<h1>{h1}</h1><p>{parts['text']}</p>{body}{anchors}</body></html>"
    )


def urlset(*locations):
    urls = "".join(f"<url><loc>{{origin}}{location}</loc></url>" for location in locations)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'


class Website:
    def __init__(self, tls=None):
        self._tls = tls
        self.routes = {}
        self.intercept = lambda path: None
        """Asked first: gives a Reply, or None to use the routes."""
        self.sends_etags = False
        self.requests = []
        self.bodies_sent = []
        self.open_requests = 0
        self.most_open = 0
        self._lock = threading.Lock()
        self.port = 0
        self.sitemap()
        self.start()
        self.origin = f"http://127.0.0.1:{self.port}"

    @property
    def url(self):
        return f"{self.origin}/"

    def start(self):
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self._server.website = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def page(self, path, *, status=200, headers=None, **parts):
        self.routes[path] = Reply(html(path, **parts), status, headers or {})

    def home(self, *links, **parts):
        self.page("/", links=links, **parts)

    def file(self, path, body, media_type="text/plain", headers={}):  # noqa: B006
        self.routes[path] = Reply(body, headers={"Content-Type": media_type, **CACHED, **headers})

    def status(self, path, status, headers=None):
        self.routes[path] = Reply("<p>No.</p>", status, headers or {})

    def redirect(self, path, to, status=301):
        self.routes[path] = Reply("", status, {"Location": to})

    def robots(self, *lines):
        self.file("/robots.txt", "\n".join(lines))

    def sitemap(self, *paths):
        self.file("/sitemap.xml", urlset(*paths), "application/xml")

    def remove(self, path):
        del self.routes[path]

    @property
    def hits(self):
        return Counter(request.path for request in self.requests)

    def answer(self, path, headers):
        with self._lock:
            self.requests.append(Request(path, headers, time.monotonic()))
            self.open_requests += 1
            self.most_open = max(self.most_open, self.open_requests)
        try:
            reply = self.intercept(path) or self.routes.get(path) or Reply("Not found", 404)
            reply = _conditional(reply, headers) if self.sends_etags else reply
            self.bodies_sent += [path] if reply.status == 200 else []
            return reply
        finally:
            with self._lock:
                self.open_requests -= 1


def _conditional(reply, asked):
    """As servers do, it tags a file by its body alone, and sends its other headers with a 304."""
    if reply.status != 200:
        return reply
    headers = {**reply.headers, "ETag": f'"{crc32(repr(reply.body).encode())}"'}
    is_unchanged = asked.get("If-None-Match") == headers["ETag"]
    return Reply(b"", 304, headers) if is_unchanged else Reply(reply.body, 200, headers)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        website = self.server.website
        # As sent: `self.path` has lost any doubled slash at its start.
        reply = website.answer(self.requestline.split()[1], dict(self.headers))
        body = reply.body
        if isinstance(body, str):
            body = body.replace("{origin}", website.origin).encode()
        self.send_response(reply.status)
        for name, values in {"Content-Type": HTML, **reply.headers}.items():
            for value in [values] if isinstance(values, str) else values:
                self.send_header(name, value.replace("{origin}", website.origin))
        if isinstance(body, bytes):
            self.send_header("Content-Length", str(len(body)))
            body = [body]
        else:
            self.close_connection = True
        self.end_headers()
        for chunk in body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
