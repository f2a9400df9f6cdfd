import json
import re
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from crfcoref import Document, Linker
from crfcoref.crossdoc.formats.review import Journal, review_of
from crfcoref.crossdoc.review.api import Api
from crfcoref.crossdoc.review.desk import Desk
from crfcoref.crossdoc.review.server import ReviewServer
from crfcoref.document import Chain, Mention
from crfcoref.formats import write

_MARKED = re.compile(r"\[([^|\]]+)\|(\w*)(?:\|([^\]]+))?\]")


def _annotated(*texts, first=1):
    documents = []
    for number, marked in enumerate(texts, first):
        text, chains, done = "", [], 0
        for match in _MARKED.finditer(marked):
            text += marked[done : match.start()]
            mention = Mention(len(text), len(text) + len(match[1]), match[1], kind="name")
            chains.append(Chain([mention], match[1], type=match[2] or None, entity=match[3]))
            text, done = text + match[1], match.end()
        documents.append(Document(text + marked[done:], f"d{number}", chains=chains))
    return documents


@pytest.fixture(scope="session")
def annotated():
    """Makes documents of texts in which each reference is marked [name|type] or [name|type|entity]."""
    return _annotated


@pytest.fixture(scope="session")
def linker():
    return Linker()


@pytest.fixture(scope="session")
def grouped():
    """Gives each entity's references as one string, such as "d1:Ann Lee d2:Lee"."""

    def of(documents):
        entities = {}
        for document in documents:
            for chain in filter(lambda chain: chain.entity, document.chains):
                entities.setdefault(chain.entity, []).append(f"{document.id}:{chain.mentions[0].text}")
        return sorted(" ".join(references) for references in entities.values())

    return of


@pytest.fixture
def corpus(tmp_path):
    """A linked file with two mistakes: two Ann Lees are one entity, and Lisbon and Lisboa are two."""
    documents = _annotated(
        "[Ann Lee|person|ann] conducted the orchestra in [Lisbon|place|lisbon].",
        "🎻 The violins followed [Ann Lee|person|ann] on tour to [Lisboa|place|lisboa].",
        "[Ann Lee|person|ann] scored twice for [Riverside United|organization|united].",
    )
    write(documents, tmp_path / "linked.jsonl")
    return tmp_path / "linked.jsonl"


class Client:
    """Asks a review server that the test started."""

    def __init__(self, url):
        self.url, self.port, self.key = url, urlsplit(url).port, urlsplit(url).fragment

    def send(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {"X-Review-Key": self.key} | {name.replace("_", "-"): v for name, v in headers.items()}
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read()

    def ask(self, name, **request):
        return json.loads(self.send("POST", f"/api/{name}", json.dumps(request))[1])

    def change(self, name, **request):
        return self.ask(name, **{"revision": self.ask("status")["revision"]} | request)


@pytest.fixture
def serve():
    """Starts a server for a corpus in this process."""
    with ExitStack() as stack:

        def start(corpus, reviewers=None):
            desk = Desk(Journal(review_of(corpus), corpus))
            server = stack.enter_context(ReviewServer(Api(desk, reviewers)))
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            return Client(server.url)

        yield start


@pytest.fixture
def launch():
    """Starts `crfcoref review` as a process of its own."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "crfcoref", "review", "--no-browser", *map(str, arguments)]
            process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, Client(process.stdout.readline().strip())

        yield start
