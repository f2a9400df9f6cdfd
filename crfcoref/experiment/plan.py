"""An experiment's file, read into runs. A key with several values, "a | b", gives a run for each."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from crfcoref.crf.tuning import SETTINGS
from crfcoref.errors import InputError, suggestion
from crfcoref.experiment.settings import CORPORA, KEYS, READERS, Setup, fitting_line
from crfcoref.formats import ReadOptions
from crfcoref.formats.source import Source
from crfcoref.scoring.figures import ORDER
from crfcoref.sequence.scores import METRICS as SEQUENCE_METRICS
from crfcoref.training.evaluation import SYNTAX_METRICS

MOST_RUNS = 1000
METRICS = (*SYNTAX_METRICS, *ORDER, *SEQUENCE_METRICS)
PARTS = ("f1", "precision", "recall", "accuracy", "bias")

_COMMON = "experiment"
_WHOLE = ("title", "metrics", "rank")
"""The keys that concern the experiment as a whole."""
_FOR_TRAINING = ("adapt", "extra", "size", "folds", "templates", "focus", "add", "without", "best", *SETTINGS)


class Value(NamedTuple):
    text: str
    place: str
    folder: Path
    """Where its paths start."""


@dataclass(frozen=True)
class Run:
    variant: str
    setup: Setup
    varied: dict[str, str]
    """This run's value of each key that has several."""
    values: dict[str, Value]
    heading: str
    """The place of its section."""

    def place(self, key: str) -> str:
        return self.values[key].place if key in self.values else self.heading

    def folder(self, key: str) -> Path:
        return self.values[key].folder if key in self.values else Path()

    def path(self, key: str) -> Path | None:
        return self.folder(key) / text if (text := getattr(self.setup, key)) else None

    def fault(self, key: str, cause: object) -> InputError:
        return InputError(f"{self.place(key)}: {cause}")

    def __str__(self) -> str:
        varied = [f"{key} = {' '.join(text.split())}" for key, text in self.varied.items() if text]
        return ", ".join(filter(None, [self.variant, *varied])) or "as it is"


@dataclass(frozen=True)
class Plan:
    title: str
    metrics: list[str]
    rank: list[str]
    variants: dict[str, list[Run]]


def read_plan(file: Path, changes: Sequence[str] = ()) -> Plan:
    """`changes` are "key=value", and hold for every variant."""
    sections, headings = _sections(file)
    forced = dict(_change(change) for change in changes)
    common = sections.pop(_COMMON)
    title, metrics, rank = (forced.pop(key, common.pop(key, Value("", "", file))) for key in _WHOLE)
    variants = {
        name: list(_runs(name, common | own | forced, headings.get(name, str(file))))
        for name, own in (sections or {"": {}}).items()
    }
    names = metrics.text.replace(",", " ").split()
    for name in names:
        _check_metric(name, metrics.place)
    runs = [run for own in variants.values() for run in own]
    # A variant that trains nothing may inherit what the others need.
    used = {value for run in runs if run.setup.stages for value in run.values.values()}
    for run in runs:
        _check(run, variants, ranked=bool(rank.text))
        for key, value in run.values.items():
            if key in _FOR_TRAINING and value.text and value not in used:
                raise run.fault(key, f'"{key}" needs "stages" to train.')
    return Plan(title.text or file.stem, names, rank.text.replace(",", " ").split(), variants)


def _sections(file: Path) -> tuple[dict[str, dict[str, Value]], dict[str, str]]:
    """Return each section's values, and the place of its heading."""
    if not file.is_file():
        raise InputError(f"{file}: no such file")
    source = Source(file, file.name, ReadOptions())
    lines = [line for _, line in source.lines()]
    parser = configparser.ConfigParser(
        interpolation=None, delimiters="=", inline_comment_prefixes="#", default_section=""
    )
    try:
        parser.read_file(lines)
    except configparser.MissingSectionHeaderError as error:
        raise source.fault(error.lineno, f"the file must begin with [{_COMMON}]") from None
    except configparser.ParsingError as error:
        raise source.fault(error.errors[0][0], 'expected "key = value", or a [section]') from None
    except (configparser.DuplicateOptionError, configparser.DuplicateSectionError) as error:
        name = getattr(error, "option", error.section)
        raise source.fault(error.lineno or 1, f'"{name}" is given twice') from None
    if _COMMON not in parser:
        raise InputError(f"{file}: there is no [{_COMMON}] section.")
    places, section = dict[tuple[str, str], str](), ""
    for number, line in enumerate(lines, 1):
        heading = parser.SECTCRE.match(re.sub(r"\s#.*", "", line).strip())
        section = heading["header"] if heading else section
        places.setdefault(
            (section, "" if heading else line.partition("=")[0].strip().lower()), f"{file}:{number}"
        )
    sections = {
        name: {key: Value(text, places[name, key], file.parent) for key, text in parser[name].items()}
        for name in parser.sections()
    }
    return sections, {name: places[name, ""] for name in sections}


def _change(change: str) -> tuple[str, Value]:
    key, equals, text = change.partition("=")
    if not equals:
        raise InputError(f"--set {change}: expected KEY=VALUE.")
    return key.strip().lower(), Value(text.strip(), f"--set {change}", Path())


def _runs(variant: str, values: dict[str, Value], heading: str) -> Iterator[Run]:
    for key, value in values.items():
        if key in _WHOLE:
            raise InputError(f'{value.place}: "{key}" belongs under [{_COMMON}].')
        if key not in KEYS:
            hint = suggestion(key, [*KEYS, *_WHOLE]) or f" There are: {', '.join([*_WHOLE, *KEYS])}."
            raise InputError(f'{value.place}: no setting named "{key}".{hint}')
    choices = {key: [text.strip() for text in value.text.split("|")] for key, value in values.items()}
    if (count := prod(map(len, choices.values()))) > MOST_RUNS:
        raise InputError(f"{heading}: this makes {count:,} runs, over the limit of {MOST_RUNS:,}.")
    for texts in product(*choices.values()):
        chosen = dict(zip(choices, texts, strict=True))
        varied = {key: text for key, text in chosen.items() if len(choices[key]) > 1}
        yield Run(variant, _setup(chosen, values), varied, values, heading)


def _setup(chosen: dict[str, str], values: dict[str, Value]) -> Setup:
    """An empty value stands for the default."""
    fields: dict[str, Any] = {"fitting": ()}
    for key, text in chosen.items():
        if key not in CORPORA:
            text = text.strip('"')
        try:
            if text and key in SETTINGS:
                fields["fitting"] += (fitting_line(key, text),)
            elif text:
                fields[key] = READERS[key](text)
        except ValueError as error:
            raise InputError(f'{values[key].place}: {key} must be {error}, not "{text}".') from None
    return Setup(**fields)


def _check_metric(name: str, place: str) -> None:
    metric, dot, part = name.partition(".")
    if metric not in METRICS:
        hint = suggestion(metric, METRICS) or f" There are: {', '.join(METRICS)}."
        raise InputError(f'{place}: no metric named "{metric}".{hint}')
    if dot and part not in PARTS:
        raise InputError(f'{place}: "{name}" must end in one of {", ".join(PARTS)}.')


def _check(run: Run, variants: dict[str, list[Run]], *, ranked: bool) -> None:
    """Refuse settings that would be passed over in silence."""
    setup = run.setup
    for key in ("stages", "cross_validation"):
        if getattr(setup, key) and not setup.train:
            raise run.fault(key, f'"{key}" needs a "train" corpus.')
    if setup.tune:
        _check_metric(setup.tune, run.place("tune"))
        if bool(setup.dev) == bool(setup.cross_validation):
            raise run.fault("tune", 'tuning needs either "dev" or "cross_validation", to choose by.')
    elif setup.dev:
        raise run.fault("dev", '"dev" is what "tune" chooses by. To score on this corpus, name it as "test".')
    elif setup.test and setup.cross_validation:
        raise run.fault("cross_validation", 'give either "test" or "cross_validation", unless you "tune".')
    elif not (setup.test or setup.cross_validation or ranked):
        raise run.fault("test", 'there is nothing to score on. Give "test" or "cross_validation".')
    if setup.against and setup.against not in variants:
        raise run.fault(
            "against", f'no variant named "{setup.against}".{suggestion(setup.against, variants)}'
        )
