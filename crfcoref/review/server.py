"""Serves a review's page to this user's own browser: on loopback, to no other site, and only with the key."""

from __future__ import annotations

import json
import secrets
import sys
import threading
from collections.abc import Callable, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Protocol

from crfcoref.errors import InputError
from crfcoref.formats.json.records import Record, ShapeError, expect
from crfcoref.review.journal import Journal

_HOST = "127.0.0.1"
_HOME = Path(__file__).parent
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript"}
_LARGEST_REQUEST = 10_000_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Api(Protocol):
    """Has a method for each of its questions and changes, from a request to its answer."""

    journal: Journal

    @property
    def questions(self) -> Sequence[str]: ...

    @property
    def changes(self) -> Sequence[str]: ...


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, open_api: Callable[[], Api], inputs: Sequence[Path] = (), port: int = 0) -> None:
        """The review is opened again whenever its corpus or one of the other `inputs` has changed."""
        self._open, self.api = open_api, open_api()
        journal = self.api.journal
        self._inputs = [journal.corpus, *(path for path in inputs if path != journal.path)]
        self._stamps, self._reopenings = self._present_stamps(), 0
        self.files = _page_files(journal.kind)
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            raise InputError(
                f"cannot serve on port {port}: {error.strerror}. Choose another with --port."
            ) from None
        self._lock = threading.Lock()
        self.key = secrets.token_urlsafe(16)
        """Keeps out the machine's other users, who can reach loopback too."""

    @property
    def url(self) -> str:
        return f"http://{_HOST}:{self.server_port}/#{self.key}"

    def answer(self, name: str, request: Record) -> Record:
        with self._lock:
            if (stamps := self._present_stamps()) != self._stamps:
                self.api, self._stamps, self._reopenings = self._open(), stamps, self._reopenings + 1
            journal = self.api.journal
            if name in self.api.changes and request.get("revision") != journal.saved + self._reopenings:
                raise InputError("Not done: another window or program has changed the review. Look again.")
            return getattr(self.api, name)(request) | {
                "corpus": journal.corpus.name,
                "file": journal.path.name,
                "revision": journal.saved + self._reopenings,
                "reopenings": self._reopenings,
            }

    def _present_stamps(self) -> list[tuple[int, int]]:
        found = [path.stat() for path in self._inputs if path.exists()]
        return [(status.st_mtime_ns, status.st_size) for status in found]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


def _page_files(kind: str) -> dict[str, tuple[bytes, str]]:
    """Return the content and media type at each address."""
    own = _HOME / kind
    page = (_HOME / "head.html").read_bytes() + (own / "page.html").read_bytes()
    return {"/": (page, "text/html")} | {
        f"/{file.name}": (file.read_bytes(), _MEDIA_TYPES[file.suffix])
        for file in (_HOME.parent / "view" / "marks.css", *_HOME.iterdir(), *own.iterdir())
        if file.suffix in _MEDIA_TYPES
    }


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        if not self._is_local():
            self._refuse(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        elif self.path not in self.server.files:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        else:
            self._send(HTTPStatus.OK, *self.server.files[self.path])

    def do_POST(self) -> None:
        name, length = self.path.removeprefix("/api/"), self.headers.get("Content-Length", "")
        if not self._is_local():
            self._refuse(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        elif not secrets.compare_digest(
            self.headers.get("X-Review-Key", "").encode(), self.server.key.encode()
        ):
            self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that crfcoref review printed last.")
        elif name not in (*self.server.api.questions, *self.server.api.changes):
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
        try:
            answer = self.server.answer(name, expect(json.loads(body), dict))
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
