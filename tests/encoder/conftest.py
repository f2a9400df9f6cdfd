import json
import string

import numpy as np
import pytest

from crfcoref.model import Model
from crfcoref.training.encoder import with_encoder

WIDTH, HEADS, LAYERS = 32, 2, 3
PIECES = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", "she", "her", "it", "sold", "bike", "Mara"),
    *string.ascii_letters + string.punctuation,
    *(f"##{letter}" for letter in string.ascii_letters),
]


def random_weights(seed):
    random = np.random.default_rng(seed)
    shapes = {
        "embeddings.word_embeddings": (len(PIECES), WIDTH),
        "embeddings.position_embeddings": (512, WIDTH),
        "embeddings.token_type_embeddings": (2, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
    }
    square = ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense")
    for layer in (f"encoder.layer.{at}" for at in range(LAYERS)):
        shapes |= {f"{layer}.{name}": (WIDTH, WIDTH) for name in square}
        shapes |= {f"{layer}.intermediate.dense": (64, WIDTH), f"{layer}.output.dense": (WIDTH, 64)}
        shapes |= {f"{layer}.{name}.LayerNorm": (WIDTH,) for name in ("attention.output", "output")}
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, 0.2, shape).astype(np.float32)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0]).astype(np.float32)
    return weights


def write_checkpoint(folder, seed=0):
    """Write a tiny BERT with random weights, and return them."""
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer

    folder.mkdir(parents=True, exist_ok=True)
    weights = random_weights(seed)
    save_file({f"bert.{name}": values for name, values in weights.items()}, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "max_position_embeddings": 512}
    config |= {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    (folder / "config.json").write_text(json.dumps(config))
    model = {"type": "WordPiece", "vocab": {piece: at for at, piece in enumerate(PIECES)}}
    model |= {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "model": model,
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 3], "cls": ["[CLS]", 2]},
    }
    Tokenizer.from_str(json.dumps(tokenizer)).save(str(folder / "tokenizer.json"))
    return weights


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Where prepared encoders and encodings go."""
    pytest.importorskip("onnxruntime")
    monkeypatch.setenv("CRFCOREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CRFCOREF_ENCODER", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def checkpoint():
    return write_checkpoint


@pytest.fixture
def tiny(tmp_path):
    write_checkpoint(tmp_path / "tiny")
    return tmp_path / "tiny"


@pytest.fixture
def model(tagger, tiny) -> Model:
    """The plain English model, with the tiny encoder beside it."""
    return with_encoder(tagger.model, str(tiny))
