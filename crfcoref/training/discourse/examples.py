"""What each discourse stage learns from. All but the last take the gold output of those before them."""

from __future__ import annotations

from collections.abc import Sized

import numpy as np

from crfcoref.arrays import Ints
from crfcoref.crf.labels import Labels
from crfcoref.crf.table import lazy
from crfcoref.discourse.arguments import Arg1, Arg2, reads_words
from crfcoref.discourse.connectives import connective_labels
from crfcoref.discourse.extents import QUESTIONS, Extents
from crfcoref.discourse.findings import TYPES, Findings
from crfcoref.discourse.gold import Gold, implicit
from crfcoref.discourse.implicit import NONE, Sites
from crfcoref.discourse.parts import Parts
from crfcoref.discourse.pipeline import analyse, token_table, trees_of
from crfcoref.discourse.scope import Scope
from crfcoref.scoring.relations import are_right
from crfcoref.training.discourse.connectives import Marked
from crfcoref.training.folds import Fold
from crfcoref.training.trainers import Labelled, choices


class DiscourseFold(Fold):
    @lazy
    def gold(self) -> Gold:
        """An AltLex has its sense and arguments found as a connective has."""
        tokens = token_table(self.tokens, self.model, trees_of(self.documents))
        return Gold.of(self.documents, tokens, ("Explicit", "AltLex"))

    @lazy
    def argued(self) -> Gold:
        """The connectives that have both arguments. Some corpora give them to a part."""
        size = self.gold.connectives.size
        return self.gold.only(self.gold.arg1.present(size) & self.gold.arg2.present(size))

    @lazy
    def _arg1_sentences(self) -> Ints:
        """The sentence that each Arg1 ends in."""
        _, lasts = self.argued.arg1.edges(self.argued.connectives.size)
        return self.argued.connectives.tokens.sequence[lasts]

    @lazy
    def _sites(self) -> Sites:
        """Those of the documents that have implicit relations. In the others, nobody looked for any."""
        connectives = self.gold.connectives
        sites = Sites.among(connectives.pieces, (connectives, self.gold.arg1))
        labelled = np.array([bool(implicit(document)) for document in self.documents])
        return sites.only(labelled[connectives.tokens.document[sites.start]])

    @lazy
    def _at_sites(self) -> Gold:
        return Gold.at(self.documents, self._sites)

    def _marked(self, type: str) -> Marked:
        tokens, parts = (
            self.gold.connectives.tokens,
            self.gold.connectives.parts.only(self.gold.types.among(type)),
        )
        return Marked(tokens, connective_labels(parts, tokens.size), self.documents[0].labelling == "model")

    def connective(self) -> Marked:
        return self._marked("Explicit")

    def altlex(self) -> Marked:
        return self._marked("AltLex")

    def sense(self) -> Labelled:
        gold = self.gold.only(~self.gold.senses.among(""))
        return Labelled(gold.connectives, gold.senses.tolist())

    def arg2(self) -> Labelled:
        gold = self.argued
        table = Arg2(gold.connectives, gold.senses, by_word=reads_words(self.templates["arg2"]))
        return Labelled(table, table.labels(gold.arg2).tolist())

    def scope(self) -> Labelled:
        table = Scope(self.argued.connectives, self.argued.arg2)
        return Labelled(
            table, table.sentence == self._arg1_sentences[table.connective], groups=table.connective
        )

    def arg1(self) -> Labelled:
        gold, sentences = self.argued, None if reads_words(self.templates["arg1"]) else self._arg1_sentences
        table = Arg1(gold.connectives, gold.senses, gold.arg2, sentences)
        return Labelled(table, table.labels(gold.arg1).tolist())

    def extent(self) -> list[Labelled]:
        gold, parts = self.argued, []
        for rows, argument in (
            (Arg2(gold.connectives, gold.senses, by_word=False), gold.arg2),
            (Arg1(gold.connectives, gold.senses, gold.arg2, self._arg1_sentences), gold.arg1),
        ):
            every = np.ones(rows.size, bool)
            parts.append(_runs(Extents.paired(rows, every, every), argument))
        if (kept := ~self._at_sites.senses.among(NONE) & ~self._sites.between).any():
            gold, sites = self._at_sites.only(kept), self._sites.only(kept)
            parts.append(_runs(sites.arg2_candidates(gold.senses), gold.arg2))
            parts.append(_runs(sites.arg1_candidates(gold.senses, gold.arg2), gold.arg1))
        return parts

    def implicit(self) -> Labelled:
        return Labelled(self._sites, self._at_sites.senses.tolist())

    def relation_confidence(self) -> list[Labelled]:
        """Judge what the fold's model finds, where people looked for such relations."""
        if not ({"connective", "sense", "arg2"} <= self.model.stages.keys() and self.argued.connectives.size):
            return []
        with_implicit = {"implicit", "extent"} <= self.model.stages.keys()
        return list(
            map(self._judged, analyse(self.gold.connectives.tokens, self.model, implicit=with_implicit))
        )

    def _judged(self, findings: Findings) -> Labelled:
        texts: dict[int, list] = {}
        for text, relation in findings.relations():
            texts.setdefault(text, []).append(relation)
        right, counts = [], []
        for text, relations in texts.items():
            key = self.documents[text]
            labelled = (
                any(one.arg1 for one in key.relations) if findings.type == "Explicit" else implicit(key)
            )
            right += are_right(key, relations)
            counts += [bool(labelled) and key.labelling != "partial"] * len(relations)
        rows = findings.whole.nonzero()[0][np.array(counts, bool)]
        return Labelled(
            findings,
            np.array(right, bool)[np.array(counts, bool)],
            rows,
            None,
            _asked(TYPES, findings.type, rows),
        )


def _runs(extents: Extents, argument: Parts) -> Labelled:
    """Take the connectives whose argument is among the runs."""
    inside = extents.rows.inside(argument)
    size = np.bincount(extents.rows.connective, inside)[extents.connective]
    right = (extents.total(inside) == size) & (extents.closing - extents.opening + 1 == size)
    part = choices(
        extents, np.bincount(extents.connective, right)[extents.connective] > 0, right, extents.connective
    )
    return part._replace(questions=_asked(QUESTIONS, extents.question, part.answers))


def _asked(names: tuple[str, ...], name: str, rows: Sized) -> Labels:
    return Labels(names, np.full(len(rows), names.index(name)))
