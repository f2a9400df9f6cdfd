"""Release 0.1 trained `model` on the sample, and wrote `tagged.jsonl` with it. Never make them anew."""

import json
from pathlib import Path

import pytest

from crfcoref import Tagger
from crfcoref.formats import read
from crfcoref.model import Model

HERE = Path(__file__).parent
(THEN,) = read(HERE / "tagged.jsonl")


def places(spans):
    return [(span.start, span.end) for span in spans]


def findings(document):
    return {
        "entities": [(name.text, name.type) for name in document.entities],
        "chains": [places(chain.mentions) for chain in document.chains],
        "relations": [(r.sense, *map(places, (r.connective, r.arg1, r.arg2))) for r in document.relations],
    }


def test_it_opens_whole():
    card, model = json.loads((HERE / "model" / "card.json").read_bytes()), Model.load(HERE / "model")
    assert card["format"] == 1
    assert (sorted(model.stages), model.about["sources"]) == (card["stages"], card["sources"])


def test_it_gives_what_it_gave_but_for_a_chain_that_joined_he_and_she():
    then, now = findings(THEN), findings(Tagger.load(HERE / "model")(THEN.text))
    mixed, *sound = then.pop("chains")
    assert {"he", "she"} <= {THEN.text[start:end] for start, end in mixed}
    assert sound and [chain for chain in now.pop("chains") if set(mixed).isdisjoint(chain)] == sound
    assert now == then and now["relations"]


@pytest.mark.parametrize(
    "linker", ["mention-pair", "entity-mention", "mention-ranking", "antecedent-tree", "tournament"]
)
def test_its_other_linkers_run(linker):
    assert Tagger.load(HERE / "model", linker=linker)(THEN.text).chains
