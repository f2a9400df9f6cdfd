import random
import re

import pytest

from crfcoref import Tagger
from crfcoref.document import Chain, Document, Mention, Quotation
from crfcoref.model import Model
from crfcoref.training.train import train

NAMES = ["Ann", "Tom", "Ruth", "Peter", "Clara", "Henry"]
LINES = ["It is late.", "Is the door shut?", "I will go.", "You are tired.", "He sold the horse."]


def scene(seed):
    """Two people take turns, and only their first ones are tagged."""
    dice = random.Random(seed)
    people = dice.sample(NAMES, 2)
    lines = [f'"{dice.choice(LINES)}"' for _ in range(dice.randint(4, 7))]
    lines[:2] = (f'"Good day," said {name}.' for name in people)
    text = f"It was day {seed}.\n\n" + "\n\n".join(lines)
    chains = [Chain([Mention(*found.span(), name) for found in re.finditer(name, text)]) for name in people]
    quotations = [
        Quotation(*found.span(), found[0], None, at % 2, 1 - at % 2)
        for at, found in enumerate(re.finditer('".*?"', text))
    ]
    return Document(text, str(seed), chains=chains, quotations=quotations)


@pytest.fixture(scope="module")
def base():
    model = Model.load("en")
    for stage in ("aliases", "turns", "spoken_of"):
        model.stages.pop(stage, None)
    return model


@pytest.fixture(scope="module")
def trained(base):
    return train("speech", [scene(seed) for seed in range(30)], base)


def roles(model, text):
    document = Tagger(model)(text)
    names = {None: None} | {number: chain.name for number, chain in enumerate(document.chains)}
    return [(names[quotation.chain], names[quotation.addressee]) for quotation in document.quotations]


TALK = '"Hello," said Vera.\n\n"Hello," said Otto.\n\n"Sit down."\n\n"I will."\n\n"Good."'


def test_turn_taking_is_learned(trained):
    assert roles(trained, TALK) == [("Vera", "Otto"), ("Otto", "Vera")] * 2 + [("Vera", "Otto")]


def test_adapting_to_little_data_keeps_what_the_base_knows(trained):
    adapted = train("turns", [scene(seed) for seed in range(30, 33)], trained)
    assert adapted["turns"] is not trained["turns"]
    assert roles(adapted, TALK) == roles(trained, TALK)


def test_a_model_without_these_stages_has_speakers_but_no_addressees(base):
    assert roles(base, '"I am cold," said Vera. "I am not," said Otto.') == [("Vera", None), ("Otto", None)]
