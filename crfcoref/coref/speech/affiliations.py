"""The organisation that a writer speaks for: "Here at Acme, we ..."."""

from __future__ import annotations

import numpy as np

from crfcoref.arrays import pick
from crfcoref.coref.chains import Chains


def with_affiliations(chains: Chains) -> Chains:
    """Join a nameless chain of "we" to the name that stands right beside one of them, after "at"."""
    mentions, tokens = chains.mentions, chains.mentions.tokens
    language = tokens.language
    rows = (mentions.person.among("1") & mentions.number.among("plural")).nonzero()[0]
    if not len(rows) or not (at := tokens.spelled(*language.affiliating)).any():
        return chains
    rows = rows[chains.totals(mentions.is_phrase)[chains.of[rows]] == 0]
    here = np.append(tokens.spelled(*language.here), False)
    pause, links = tokens.spelled(","), dict[int, int]()
    named = mentions.kind.among("name") & ~mentions.nature.among("person", "time")
    organisation = mentions.nature.among("group")
    firms = (named & pick(at, tokens.case[mentions.heads])).nonzero()[0]
    pronoun_at = dict(zip(mentions.heads[rows].tolist(), rows.tolist(), strict=True))
    for firm in firms.tolist():
        case, after = tokens.case[mentions.heads[firm]], mentions.last[firm] + 1
        start = case - here[case - 1]
        # "At Waterloo, we lost" tells where, unless the name is an organisation's.
        opens = tokens.rows_before[start] == 0 and (start < case or organisation[firm])
        following = pronoun_at.get(after + pause[after % tokens.size]) if opens else None
        pronoun = pronoun_at.get(start - 1, following) if tokens.rows_before[start] else following
        if (
            pronoun is not None
            and mentions.is_subject[pronoun]
            and mentions.sentence[pronoun] == mentions.sentence[firm]
        ):
            links.setdefault(chains.of.item(pronoun), firm)
    return chains.linked(np.array(list(links), np.int64), np.array(list(links.values()), np.int64))
