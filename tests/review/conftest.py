import json
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from crfcoref import Document
from crfcoref.document import Alternative, Chain, Mention, Pronoun, Quotation, Relation, Replacement
from crfcoref.formats import write
from crfcoref.review.links.session import LinkSession
from crfcoref.review.opening import Reviewed
from crfcoref.review.server import ReviewServer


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
    """Starts a server in this process, as `crfcoref review` would for these files."""
    with ExitStack() as stack:

        def start(*files, **options):
            server = stack.enter_context(ReviewServer(Reviewed(list(files), **options).open, files))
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


@pytest.fixture
def press(page):
    """Types keys, and waits until the page has acted on them."""

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
        page.wait_for_selector('body[aria-busy="false"]')

    return keys


@pytest.fixture
def reviewer(linked):
    """Opens someone's review of the linked corpus. Without a name, it is the one beside the corpus."""

    def open_review(name=None):
        return LinkSession(Reviewed([linked], save=name and linked.with_name(f"{name}.review")).journal())

    return open_review


STORY = "🦉 Ida gave Una a red kite.\r\nShe flew it. “It is mine,” she said. Ida left."


@pytest.fixture
def tagged(tmp_path):
    """Two documents as a model might tag them. The first takes both "she" for Ida, and misses the kite."""

    def mention(words, after="", kind="pronoun"):
        start = STORY.index(words, STORY.index(after))
        return Mention(start, start + len(words), words, kind=kind)

    def at(span):
        return span.start, span.end, span.text

    ida, una, last = mention("Ida", kind="name"), mention("Una", kind="name"), mention("Ida", "said", "name")
    she, it, it_again, she_again = mention("She"), mention("it", "flew"), mention("It"), mention("she")
    story = Document(
        STORY, "story", chains=[Chain([ida, she, she_again, last], "Ida"), Chain([it, it_again])]
    )
    story.pronouns = [
        Pronoun(*at(she), True, 0.5, ida, [Alternative(*at(una), 0.4)], chain=0),
        Pronoun(*at(it), False, 0.6, chain=1),
        Pronoun(*at(it_again), True, 0.9, it, chain=1),
        Pronoun(*at(she_again), True, 0.7, she, chain=0),
    ]
    story.quotations = [Quotation(*at(mention("“It is mine,”")), she_again, 0, confidence=0.8)]
    story.replacements = [Replacement(*at(one), "Ida", 0, 0.7) for one in (she, she_again)]
    story.relations = [
        Relation([], "Temporal.Asynchronous", [story.span(2, 25)], [story.span(28, 39)], "Implicit")
    ]
    other = Document(
        "Rex hid his bone.", "other", chains=[Chain([Mention(0, 3, "Rex"), Mention(8, 11, "his")])]
    )
    write([story, other], tmp_path / "tagged.jsonl")
    return tmp_path / "tagged.jsonl"


@pytest.fixture(scope="session")
def chains():
    """Gives each chain of a document as one string."""
    return lambda document: [" = ".join(m.text for m in chain.mentions) for chain in document.chains]
