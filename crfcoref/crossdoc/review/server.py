"""Serves the page to this user's own browser: on loopback, to no other site, and only with the key."""

from __future__ import annotations

import json
import secrets
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from crfcoref.crossdoc.review.api import Api
from crfcoref.errors import InputError
from crfcoref.formats.json.records import Record, ShapeError, expect

_HOST = "127.0.0.1"
_FILES = {
    "/": ("page.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
_QUESTIONS = ("status", "names", "chain", "document", "differences", "difference")
_CHANGES = ("merge", "split", "settle", "undo")
_LARGEST_REQUEST = 10_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, api: Api, port: int = 0) -> None:
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            raise InputError(
                f"cannot serve on port {port}: {error.strerror}. Choose another with --port."
            ) from None
        self.api, self.lock = api, threading.Lock()
        self.key = secrets.token_urlsafe(16)
        """Keeps out the machine's other users, who can reach loopback too."""

    @property
    def url(self) -> str:
        return f"http://{_HOST}:{self.server_port}/#{self.key}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        if not self._is_local():
            self._refuse(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        elif self.path not in _FILES:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        else:
            name, kind = _FILES[self.path]
            self._send(HTTPStatus.OK, (Path(__file__).parent / name).read_bytes(), kind)

    def do_POST(self) -> None:
        name, length = self.path.removeprefix("/api/"), self.headers.get("Content-Length", "")
        if not self._is_local():
            self._refuse(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        elif not secrets.compare_digest(
            self.headers.get("X-Review-Key", "").encode(), self.server.key.encode()
        ):
            self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that crfcoref review printed last.")
        elif name not in (*_QUESTIONS, *_CHANGES):
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such request.")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= _LARGEST_REQUEST):
            self._refuse(HTTPStatus.BAD_REQUEST, "The request is too large, or does not state its length.")
        else:
            self._answer(name, self.rfile.read(int(length)))

    def _is_local(self) -> bool:
        """A site can point a name of its own at loopback, but its requests then carry that name."""
        host = self.headers.get("Host", "")
        own_origin = self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        own_site = self.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        return host.partition(":")[0] in (_HOST, "localhost") and own_origin and own_site

    def _answer(self, name: str, body: bytes) -> None:
        api = self.server.api
        try:
            request = expect(json.loads(body), dict)
            with self.server.lock:
                if name in _CHANGES and request.get("revision") != api.status(request)["revision"]:
                    raise InputError("Not done: the review has changed in another window. Look again.")
                answer: Record = getattr(api, name)(request)
        except InputError as error:
            self._refuse(HTTPStatus.CONFLICT, str(error))
        except (RecursionError, ShapeError, ValueError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, f"The request is faulty: {error}")
        except OSError as error:
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, f"Not saved: {error.strerror}.")
        else:
            self._send(HTTPStatus.OK, json.dumps(answer).encode(), "application/json")

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send(status, json.dumps({"error": message}).encode(), "application/json")

    def _send(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        self.send_response(status)
        for name, value in {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": len(body),
            **_HEADERS,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would bury the address in the terminal."""
