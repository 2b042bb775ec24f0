"""A fake of the Chrome UX Report and PageSpeed Insights APIs, which refuses what they refuse."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

KEY = "a-key-that-google-knows"

_METRICS = ("largest_contentful_paint", "interaction_to_next_paint", "cumulative_layout_shift")
_LAB = {
    "categories": {"performance": {"score": 0.41}},
    "audits": {
        "a": {"title": "Reduce unused JavaScript", "score": 0.5, "metricSavings": {"LCP": 300}},
        "b": {"title": "Improve image delivery", "score": 0, "metricSavings": {"LCP": 2100}},
        "c": {"title": "Uses HTTP/2", "score": 1, "metricSavings": {"LCP": 0}},
        "d": {"title": "Diagnostics", "score": None},
    },
}


class GoogleSpeed(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.records = {}
        """(LCP, INP, CLS) by URL, or by origin without its slash."""
        self.failing = {}
        """The status that "crux" or "lab" gives."""
        self.asked = []
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        subjects = [asked[name] for name in ("url", "origin") if name in asked]
        is_valid = (
            len(subjects) == 1
            and set(asked) <= {"url", "origin", "formFactor", "metrics"}
            and asked.get("formFactor") in (None, "PHONE", "DESKTOP", "TABLET")
            and set(asked.get("metrics", ())) <= set(_METRICS)
            and not urlsplit(asked.get("origin", "")).path
        )
        if self._admits("crux", "/v1/records:queryRecord", is_valid, subjects):
            if subjects[0] not in self.server.records:
                return self._error(404, "chrome ux report data not found")
            lcp, inp, cls = self.server.records[subjects[0]]
            figures = zip(_METRICS, (lcp, inp, f"{cls:.2f}"), strict=True)
            metrics = {name: {"percentiles": {"p75": p75}} for name, p75 in figures if p75}
            self._send(200, {"record": {"metrics": metrics}})
        return None

    def do_GET(self):
        asked = parse_qs(urlsplit(self.path).query)
        is_valid = "url" in asked and asked.get("strategy", ["DESKTOP"])[0] in ("MOBILE", "DESKTOP")
        if self._admits("lab", "/pagespeedonline/v5/runPagespeed", is_valid, asked.get("url")):
            self._send(200, {"lighthouseResult": _LAB})

    def _admits(self, api, path, is_valid, subjects):
        if urlsplit(self.path).path != path:
            self._error(404, "no such method")
        elif "X-Goog-Api-Key" not in self.headers:
            self._error(403, "Method doesn't allow unregistered callers")
        elif self.headers["X-Goog-Api-Key"] != KEY:
            self._error(400, "API key not valid. Please pass a valid API key.")
        elif not is_valid:
            self._error(400, "Invalid argument")
        elif api in self.server.failing:
            self._error(self.server.failing[api], "Quota exceeded, or Lighthouse failed")
        else:
            self.server.asked.append((api, *subjects))
            return True
        return False

    def _error(self, status, message):
        self._send(status, {"error": {"code": status, "message": message}})

    def _send(self, status, answer):
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=UTF-8")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass
