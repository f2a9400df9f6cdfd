"""Templates as a run changes them: with lines added, and with groups or single lines taken out."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from crfcoref.crf.templates import Template, Templates

TRANSITIONS = "B"
"""The name by which the weights of neighbouring labels are taken out, as if they were a group."""


def groups_in(templates: Iterable[Templates]) -> list[str]:
    names = [
        name
        for own in templates
        for name in [*(template.group for template in own.unigrams), *[TRANSITIONS] * own.transitions]
    ]
    return list(filter(None, dict.fromkeys(names)))


def extended(templates: Templates, lines: Iterable[str]) -> Templates:
    return Templates.parse("\n".join([*templates.text.splitlines(), *lines, ""]))


def without(templates: Templates, groups: Collection[str]) -> Templates:
    kept = [template for template in templates.unigrams if template.group not in groups]
    return only(templates, kept, transitions=TRANSITIONS not in groups)


def only(templates: Templates, kept: Collection[Template], *, transitions: bool = True) -> Templates:
    """Turn the other lines into comments. A stage that is left with nothing learns its labels' shares."""
    unigrams, lines = iter(templates.unigrams), []
    for line in templates.text.splitlines():
        kind = line.lstrip()[:1]
        dropped = next(unigrams) not in kept if kind == "U" else kind == "B" and not transitions
        lines.append("# " * dropped + line)
    return Templates.parse("\n".join([*lines, *["Ubias"] * (not kept), ""]))
