import hashlib
import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from crfcoref.encoder.cache import GRAPH
from crfcoref.encoder.encoder import Encoder
from crfcoref.encoder.settings import KNOWN, Known
from crfcoref.errors import InputError, ModelError
from crfcoref.model import Model, read_card
from crfcoref.training.encoder import sharing_encoder, with_encoder

runner_of = pytest.importorskip("crfcoref.encoder.runner").runner_of

FETCH = """
import sys, time
from crfcoref.encoder.encoder import Encoder
from crfcoref.errors import ModelError
time.sleep = lambda seconds: None  # between the client's retries
try:
    print(Encoder.named("someone/tiny").digest)
except ModelError as error:
    sys.exit(str(error))
"""


class Hub(BaseHTTPRequestHandler):
    """Serves a folder as Hugging Face serves a model."""

    def do_HEAD(self):
        if self.server.state == "down":
            return b""
        content = (self.server.folder / Path(self.path).name).read_bytes()
        self.send_response(200)
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", len(content))
        self.end_headers()
        return content

    def do_GET(self):
        if "/resolve/" not in self.path:
            self.send_error(404)
        elif (content := self.do_HEAD()) and self.server.state != "breaking":
            self.wfile.write(content[:1000] if self.server.state == "cut" else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def fetch(tiny, tmp_path):
    """Load an encoder by name in a new process, from a hub that is "up", "down", "breaking" or "cut"."""
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        own = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        own |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path / "hub")}
        own |= {"no_proxy": "127.0.0.1", "HF_HUB_DISABLE_TELEMETRY": "1"}

        def run(state):
            server.state, server.folder = state, tiny
            return subprocess.run([sys.executable, "-c", FETCH], env=own, capture_output=True, text=True)

        yield run
        server.shutdown()


def test_first_use_explains_each_failure_and_later_use_is_offline(fetch, tiny):
    assert "check the name and the network, or set CRFCOREF_ENCODER" in fetch("down").stderr
    assert "broke off" in fetch("breaking").stderr
    assert "broke off" in fetch("cut").stderr
    first, later = fetch("up"), fetch("down")
    assert "downloading the encoder someone/tiny from Hugging Face (0 MB, once)" in first.stderr
    assert first.stdout.strip() == Encoder.named(str(tiny)).digest
    assert (later.stdout, later.stderr) == (first.stdout, "")


def test_a_missing_extra_says_how_to_install_it(tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModelError, match=r'pip install "\.\[accurate\]"'):
        Encoder.named(str(tiny))


def test_the_users_folder_stands_in_for_the_download(tiny, monkeypatch):
    card = Encoder.named(str(tiny)).card() | {"name": "someone/tiny"}
    monkeypatch.setenv("CRFCOREF_ENCODER", str(tiny))
    assert Encoder.of_card(card).card() == card
    monkeypatch.setenv("CRFCOREF_ENCODER", str(tiny / "absent"))
    with pytest.raises(ModelError, match="no folder"):
        Encoder.of_card(card)


def test_a_card_without_settings_keeps_the_first_ones(model, tiny):
    card = {"name": str(tiny), "digest": model.encoder.digest}
    stored = replace(model, encoder=Encoder.of_card(card))
    assert stored.encoder.card() == card | {"window": 416, "before": 128, "after": 32}
    assert with_encoder(stored, str(tiny)).encoder.settings == stored.encoder.settings
    with pytest.raises(InputError, match="other settings"):
        sharing_encoder(stored, model.encoder)


@pytest.mark.parametrize("slip", [{"window": 64}, {"window": 5000}, {"before": -1}, {"layers": "all"}])
def test_impossible_settings_on_a_card_are_refused(model, tmp_path, slip):
    replace(model, stages={}).save(tmp_path / "mine")
    card = read_card(tmp_path / "mine")
    (tmp_path / "mine/card.json").write_text(json.dumps(card | {"encoder": card["encoder"] | slip}))
    with pytest.raises(ModelError, match="damaged"):
        Model.load(tmp_path / "mine")


def test_a_known_encoder_is_taken_at_its_pinned_revision(tiny, monkeypatch):
    revisions = set()
    monkeypatch.setitem(KNOWN, "someone/tiny", Known("2" * 40, "MIT"))
    snapshot = tiny.rename(tiny.with_name("2" * 40))
    monkeypatch.setattr(
        "huggingface_hub.try_to_load_from_cache",
        lambda name, file, revision: revisions.add(revision) or str(snapshot / file),
    )
    assert Encoder.named("someone/tiny").card()["revision"] == "2" * 40
    assert revisions == {"2" * 40}


def test_a_number_after_the_name_sets_the_layers(tagger, model, tiny):
    shallow = with_encoder(tagger.model, f"{tiny}:2")
    assert shallow.encoder.card()["layers"] == 2
    assert shallow.encoder.digest != model.encoder.digest
    assert Encoder.of_card(shallow.encoder.card()) == shallow.encoder
    assert with_encoder(shallow, str(tiny)).encoder == shallow.encoder
    for layers in (0, 4):
        with pytest.raises(ModelError, match="which has 3"):
            with_encoder(tagger.model, f"{tiny}:{layers}")


def test_other_weights_in_the_same_folder_are_refused(tiny, checkpoint):
    card = Encoder.named(str(tiny)).card()
    checkpoint(tiny, seed=1)
    with pytest.raises(ModelError, match="not the encoder that the model was trained with"):
        Encoder.of_card(card)


def test_a_base_model_cannot_change_its_encoder(model, checkpoint, tmp_path):
    checkpoint(tmp_path / "other", seed=1)
    with pytest.raises(InputError, match="--base en"):
        with_encoder(model, str(tmp_path / "other"))


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_cut_or_missing_file_is_named_and_nothing_is_kept(tiny, cache, name):
    (tiny / name).write_bytes((tiny / name).read_bytes()[:-20])
    with pytest.raises(ModelError, match="damaged or incomplete"):
        Encoder.named(str(tiny))
    (tiny / name).unlink()
    with pytest.raises(ModelError, match=f"has no {name}"):
        Encoder.named(str(tiny))
    assert not list(cache.glob("*/*"))


def test_another_kind_of_model_is_refused(tiny):
    config = json.loads((tiny / "config.json").read_text())
    (tiny / "config.json").write_text(json.dumps(config | {"model_type": "gpt2"}))
    with pytest.raises(ModelError, match=r"cannot run this gpt2 model.*roberta"):
        Encoder.named(str(tiny))


def test_a_damaged_prepared_copy_says_to_delete_it(tiny):
    encoder = Encoder.named(str(tiny))
    (encoder.folder / GRAPH).write_bytes(b"half")
    with pytest.raises(ModelError, match="Delete the folder"):
        runner_of(encoder)
