"""What a reviewer can decide about a document. Each function returns a decision, and changes nothing."""

from __future__ import annotations

from crfcoref.document import Offsets
from crfcoref.errors import InputError
from crfcoref.review.chains.decisions import NO_CHAIN, Changes, Decision
from crfcoref.review.chains.draft import Draft, Selection, offsets
from crfcoref.view.wording import counted, shortened

Target = int | Offsets
"""A chain; or words, which become a mention if they are none."""


def confirm(draft: Draft, selection: Selection) -> Decision:
    return Decision(f"Checked {_quoted(draft, selection.span)}", draft.document.id, checked=selection.span)


def mark_done(draft: Draft) -> Decision:
    id, done = draft.document.id, not draft.labels.done
    return Decision(f"Marked {shortened(id)} as {'done' if done else 'not done'}", id, done=done)


def add(draft: Draft, span: Offsets) -> Decision:
    if draft.chain_of(span) is not None:
        raise InputError("These words are a mention already.")
    return _moving(draft, f"Added {_quoted(draft, span)}", {span: draft.new_chain()}, span)


def remove(draft: Draft, selection: Selection) -> Decision:
    span, summary = selection.span, f"Removed {_quoted(draft, selection.span)}"
    if selection.is_quotation:
        return Decision(summary, draft.document.id, speakers={span: None}, checked=span)
    _chain_of(draft, span)
    return _moving(draft, summary, {span: None}, span)


def resize(draft: Draft, span: Offsets, new: Offsets) -> Decision:
    if draft.chain_of(new) is not None:
        raise InputError(f"{_quoted(draft, new)} is another mention.")
    mentions = {span: None, new: _chain_of(draft, span)}
    return Decision(f"Resized to {_quoted(draft, new)}", draft.document.id, mentions)


def detach(draft: Draft, selection: Selection) -> Decision:
    """A pronoun gets no antecedent, a quotation no speaker, and any other mention a chain of its own."""
    span, words = selection.span, _quoted(draft, selection.span)
    if selection.is_quotation:
        return Decision(
            f"Gave {words} no speaker", draft.document.id, speakers={span: NO_CHAIN}, checked=span
        )
    if span in draft.pronouns:
        return _moving(draft, f"Gave {words} no antecedent", {span: NO_CHAIN}, span)
    _chain_of(draft, span)
    return _moving(draft, f"Gave {words} a chain of its own", {span: draft.new_chain()}, span)


def move(draft: Draft, span: Offsets, target: Target) -> Decision:
    if target == span:
        raise InputError("Choose another mention or a chain.")
    chain, name, added = _resolved(draft, target)
    return _moving(draft, f"Moved {_quoted(draft, span)} to {name}", added | {span: chain}, span)


def relink(draft: Draft, span: Offsets, antecedent: Target) -> Decision:
    """Give a pronoun another antecedent. The unchecked pronouns that were linked through it come along."""
    moving, judged, own = {span}, set(draft.labels.checked), draft.chain_of(span)
    for other in [] if own is None else draft.members[own]:
        if (
            other > span
            and other in draft.pronouns
            and other not in judged
            and draft.antecedent(other) in moving
        ):
            moving.add(other)
    chain, name, added = _resolved(draft, antecedent)
    others = f" and {counted(len(moving) - 1, 'later pronoun')}" * (len(moving) > 1)
    summary = f"Moved {_quoted(draft, span)}{others} to {name}"
    return _moving(draft, summary, added | dict.fromkeys(sorted(moving), chain), span)


def merge(draft: Draft, span: Offsets, target: Target) -> Decision:
    own, (chain, name, added) = _chain_of(draft, span), _resolved(draft, target)
    if chain == own:
        raise InputError("Choose another chain to merge this one with.")
    summary = f"Merged {shortened(draft.title(own))} with {name}"
    return _moving(draft, summary, added | dict.fromkeys(draft.members[own], chain), span)


def split(draft: Draft, span: Offsets) -> Decision:
    """The mention and those after it become a new chain."""
    chain = _chain_of(draft, span)
    if not (at := draft.members[chain].index(span)):
        raise InputError("This is the chain's first mention. Choose the one at which the new chain begins.")
    later = draft.members[chain][at:]
    summary = f"Split {counted(len(later), 'mention')} from {shortened(draft.title(chain))}"
    return _moving(draft, summary, dict.fromkeys(later, draft.new_chain()), span)


def set_speaker(draft: Draft, quotation: Offsets, target: Target) -> Decision:
    chain, name, added = _resolved(draft, target)
    summary = f"Gave {_quoted(draft, quotation)} to {name}"
    return Decision(summary, draft.document.id, added, {quotation: chain}, quotation)


def _moving(draft: Draft, summary: str, mentions: Changes, checked: Offsets) -> Decision:
    """A quotation goes with the mention that tells its speaker, or with the last of its speaker's chain."""
    judged, speakers = set(draft.labels.checked), Changes()
    sources = {chain for span in mentions if (chain := draft.chain_of(span)) is not None}
    emptied = {chain for chain in sources if all(span in mentions for span in draft.members[chain])}
    for span, chain in draft.labels.speakers.items():
        given = draft.quotations[span].speaker if span in draft.quotations else None
        if chain in emptied:
            new = mentions[draft.members[chain][0]]
            speakers[span] = NO_CHAIN if new is None else new
        elif given and span not in judged and chain in sources and draft.chain_of(offsets(given)) == chain:
            new = mentions.get(offsets(given))
            speakers |= {} if new is None else {span: new}
    return Decision(summary, draft.document.id, mentions, speakers, checked)


def _resolved(draft: Draft, target: Target) -> tuple[int, str, Changes]:
    """Return the target's chain, its name, and the mention that must be added for it."""
    chain = target if isinstance(target, int) else draft.chain_of(target)
    if chain is not None and chain in draft.members:
        return chain, shortened(draft.title(chain)), {}
    if isinstance(target, int):
        raise InputError("That chain is no longer there.")
    return draft.new_chain(), shortened(draft.words(target)), {target: draft.new_chain()}


def _chain_of(draft: Draft, span: Offsets) -> int:
    if (chain := draft.chain_of(span)) is None:
        raise InputError("Choose a mention first.")
    return chain


def _quoted(draft: Draft, span: Offsets) -> str:
    return f"“{shortened(draft.words(span), 40).strip('“”')}”"
