"""Making one review out of several: what they agree on is taken over, and the rest is left to decide."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice, permutations

from crfcoref.crossdoc.formats.linked import Place
from crfcoref.review.agreement import Case, Grouping, Verdict, alpha, cases
from crfcoref.review.journal import digest
from crfcoref.review.links.decisions import Decision, Moves
from crfcoref.review.links.session import LinkSession

_MOST_ORDERS = 120
"""Of the reviewers, in which a difference that format 1 has settled is sought."""


class Settling:
    def __init__(self, session: LinkSession, reviewers: Mapping[str, Verdict]) -> None:
        self.reviewers, self._session = list(reviewers), session
        verdicts = [{p: verdict[p] for p in session.at if p in verdict} for verdict in reviewers.values()]
        found, self.alpha = cases(verdicts), alpha(verdicts)
        self.disputes = {digest(ascii(case.groupings)): case for case in found if case.is_disputed}
        opinions = {p: sorted({verdict[p] for verdict in verdicts}) for case in found for p in case.places}
        self._take_over([case for case in found if not case.is_disputed], opinions)

    def settle(self, case: Case, reviewer: int | None) -> None:
        """Take one reviewer's chains, or with None keep those that stand."""
        session = self._session
        moves = {} if reviewer is None else session.regrouping(case.groupings[reviewer])
        session.decide(Decision(f"Settled {session.at[case.places[0]].name}", moves, case.groupings))

    def settled(self) -> dict[str, set[Place]]:
        """Return the differences that are settled, each with the references that the decision was about."""
        latest: dict[Place, tuple[int, list[Grouping]]] = {}
        digests = set()
        for number, decision in enumerate(self._session.decisions.standing):
            if isinstance(decision.settles, str):
                digests.add(decision.settles)
            elif decision.settles:
                latest |= dict.fromkeys(Case(decision.settles).places, (number, decision.settles))
        settled = {}
        for id, case in self.disputes.items():
            earlier = dict(latest[place] for place in case.places if place in latest)
            orders = islice(permutations(case.groupings), _MOST_ORDERS if digests else 0)
            if earlier and (common := _common_part(case, Case(earlier[max(earlier)]))):
                settled[id] = common
            elif any(digest(ascii(list(order))) in digests for order in orders):
                settled[id] = set(case.places)
        return settled

    def _take_over(self, agreed: list[Case], opinions: dict[Place, list[str]]) -> None:
        """Follow only what is new since the last start, so that decisions made here stay."""
        session, decisions = self._session, self._session.decisions
        seen = decisions.opinions or {}
        unseen = {
            place: ids
            for place, ids in opinions.items()
            if ids != seen.get(place, [decisions.started.get(place, session.at[place].entity)])
        }
        is_first = decisions.opinions is None
        if moves := self._moves(agreed, unseen.keys() - (decisions.moved if is_first else ())):
            session.decide(Decision("Took over what the reviewers agree on", moves))
        if unseen or is_first:
            session.save({"opinions": [[*place, ids] for place, ids in unseen.items()]})
            decisions.see(unseen)

    def _moves(self, agreed: list[Case], changed: set[Place]) -> Moves:
        session, settled = self._session, self.settled()
        moves: Moves = {}
        apart: Grouping = []
        for case in agreed:
            if kept := [place for place in case.places if place not in changed]:
                moves |= self._joining(changed.intersection(case.places), kept)
            else:
                apart.append(case.places)
        for id, case in self.disputes.items():
            if id in settled:
                for block in case.blocks.values():
                    new = {p for p in block if p in changed or p not in session.decisions.moved} - settled[id]
                    moves |= self._joining(new, [place for place in block if place in settled[id]])
            elif not changed.isdisjoint(case.places):
                apart += session.by_entity(case.places)
        return moves | session.regrouping(apart)

    def _joining(self, places: set[Place], others: list[Place]) -> Moves:
        """Move the places to the entity that most of the others have."""
        if not places:
            return {}
        largest = max(self._session.by_entity(others), key=len)
        return self._session.joining(sorted(places), self._session.at[largest[0]].entity)


def _common_part(case: Case, earlier: Case) -> set[Place]:
    """Return the references of both, if these hold the whole difference and it is still the same."""
    common = set(case.places).intersection(earlier.places)

    def restricted(groupings: list[Grouping]) -> list[Grouping]:
        return sorted(
            sorted(filter(None, (sorted(common.intersection(chain)) for chain in grouping)))
            for grouping in groupings
        )

    is_whole = not any(map(common.isdisjoint, case.blocks.values()))
    return common if is_whole and restricted(case.groupings) == restricted(earlier.groupings) else set()
