import random

import pytest


@pytest.fixture(scope="session")
def tagged():
    """Sequences of [word, last letter] and their labels, 30 in all, which depend on the word before."""
    chance = random.Random(0)
    rows, labels = [], []
    for _ in range(150):
        numbers = [chance.randrange(45) for _ in range(chance.randint(1, 8))]
        rows.append([[f"w{number}", str(number % 10)] for number in numbers])
        labels.append([f"L{(n + b % 2) % 30}" for n, b in zip(numbers, [0, *numbers], strict=False)])
    return rows, labels
