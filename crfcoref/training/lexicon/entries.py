"""The words of a lexicon with their properties, before it is compiled."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class Entries:
    properties: dict[str, dict[str, int]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(int))
    )
    """For each property, each word's value."""
    lemmas: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> dict[str, int]:
        return self.properties[name]

    def suggest(self, word: str, facts: dict[str, int]) -> None:
        """Give a word those of the facts that it does not have yet."""
        for fact, value in facts.items():
            self[fact].setdefault(word, value)

    def words(self) -> set[str]:
        return {word for values in self.properties.values() for word in values}
