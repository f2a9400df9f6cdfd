"""Tables with a row for each chain, character, mention and so on. `id` and `chain` join them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from crfcoref.document import Document, Span
from crfcoref.errors import InputError, suggestion
from crfcoref.formats.cells import as_row
from crfcoref.formats.characters import ALIAS_SEPARATOR, Person, people_of

Row = tuple[object, ...]


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...]
    """After the document's id."""
    rows: Callable[[Document], Iterator[Row]]

    def render(self, document: Document, number: int) -> str:
        return "".join(as_row((document.id, *row)) for row in self.rows(document))

    def join(self, shares: Iterable[str]) -> Iterator[str]:
        yield as_row(("id", *self.columns))
        yield from shares


def rows(documents: Document | Iterable[Document], table: str) -> list[dict[str, object]]:
    """Return one of the tables as `pandas.DataFrame` takes it."""
    if table not in TABLES:
        raise InputError(f'no table "{table}".{suggestion(table, TABLES)} The tables: {", ".join(TABLES)}')
    return [
        dict(zip(("id", *TABLES[table].columns), (document.id, *row), strict=True))
        for document in ([documents] if isinstance(documents, Document) else documents)
        for row in TABLES[table].rows(document)
    ]


def _names(span: str) -> tuple[str, ...]:
    return f"{span}_start", f"{span}_end", span


def _place(*spans: Span | None, separator: str = " … ") -> Row:
    """Return the outer offsets and the words of a span, or of the pieces of one."""
    pieces: Sequence[Span] = [span for span in spans if span]
    if not pieces:
        return None, None, None
    return pieces[0].start, pieces[-1].end, separator.join(piece.text for piece in pieces)


def _chain(document: Document, number: int | None) -> Row:
    return number, None if number is None else document.chains[number].name


def _chains(document: Document) -> Iterator[Row]:
    for number, chain in enumerate(document.chains):
        facts = ALIAS_SEPARATOR.join(chain.aliases) or None, chain.type, chain.gender, chain.entity
        yield number, chain.name, *facts, len(chain.mentions), *_place(chain.mentions[0])


def _characters(document: Document) -> Iterator[Row]:
    for person in people_of(document):
        yield person.chain, person.name, ALIAS_SEPARATOR.join(person.aliases) or None, *person[3:]


def _mentions(document: Document) -> Iterator[Row]:
    mentions = [(m, number) for number, chain in enumerate(document.chains) for m in chain.mentions]
    for mention, number in sorted(mentions, key=lambda item: (item[0].start, -item[0].end)):
        head = mention.head and mention.head.text
        yield *_place(*mention.parts or [mention]), mention.kind, head, *_chain(document, number)


def _pronouns(document: Document) -> Iterator[Row]:
    for pronoun in document.pronouns:
        yield (
            *(*_place(pronoun), pronoun.anaphoric, round(pronoun.confidence, 4)),
            *_place(pronoun.antecedent, *pronoun.antecedents, separator=" + "),
            *_chain(document, pronoun.chain),
        )


def _quotations(document: Document) -> Iterator[Row]:
    for quotation in document.quotations:
        yield (
            *(*_place(quotation), *_place(quotation.speaker), *_chain(document, quotation.chain)),
            *(*_chain(document, quotation.addressee), round(quotation.confidence, 4)),
        )


def _relations(document: Document) -> Iterator[Row]:
    for item in document.relations:
        places = *_place(*item.connective), *_place(*item.arg1), *_place(*item.arg2)
        yield item.type, item.sense, *places, item.senses[0], item.confidence and round(item.confidence, 4)


_PLACE, _CHAIN = ("start", "end", "text"), ("chain", "name")
TABLES = {
    "chains": Table((*_CHAIN, "aliases", "type", "gender", "entity", "mentions", *_names("first")), _chains),
    "characters": Table(Person._fields, _characters),
    "mentions": Table((*_PLACE, "kind", "head", *_CHAIN), _mentions),
    "pronouns": Table((*_PLACE, "anaphoric", "confidence", *_names("antecedent"), *_CHAIN), _pronouns),
    "quotations": Table(
        (*_PLACE, *_names("speaker"), *_CHAIN, "addressee_chain", "addressee", "confidence"), _quotations
    ),
    "relations": Table(
        (
            "type",
            "sense",
            *_names("connective"),
            *_names("arg1"),
            *_names("arg2"),
            "full_sense",
            "confidence",
        ),
        _relations,
    ),
}
