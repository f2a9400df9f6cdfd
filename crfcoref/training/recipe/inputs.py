"""All that a step's output depends on, but for the source code."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from crfcoref.corpora.manifest import PublicCorpus, corpora_root, read_manifest
from crfcoref.crf.tuning import read_settings
from crfcoref.encoder.encoder import Encoder
from crfcoref.errors import InputError
from crfcoref.languages import shipped_language
from crfcoref.training.corpora import corpus_files, fetched_corpora, public_corpus
from crfcoref.training.crossdoc import lexicon as crossdoc_lexicon
from crfcoref.training.digests import digest, digest_of_files
from crfcoref.training.lexicon.compiling import word_lists
from crfcoref.training.recipe.steps import Recipe, Step
from crfcoref.training.recipe.store import Record, Store
from crfcoref.training.stages import read_templates, stages_named


def inputs_of(step: Step, recipe: Recipe, store: Store) -> dict[str, str]:
    """Return a digest of each input, under a name that says what has changed when it differs."""
    found = {"its lines": digest(sorted(step.lines.items()))}
    found |= {name: _finished(name, store).output for name in step.needs}
    found |= {name: _corpus_digest(name, step.folder) for name in step.corpora}
    found |= {f"lexicons/{name}": _digest_of(corpora_root() / "lexicons" / name) for name in lists_of(step)}
    found |= _templates(step, recipe)
    if encoder := step.get("encoder"):
        facts = Encoder.named(encoder).card()
        # A lexicon reads only the input vectors, however the encoder is run.
        found["its encoder"] = digest(
            facts.get("revision") if step.kind == "lexicon" else sorted(facts.items())
        )
    if step.get("tables"):
        found["its tables"] = digest(sorted(shipped_language(recipe.language(step)).tables.items()))
    if step.kind == "ship":
        found["its history"] = digest(history(step, recipe, store))
    return found


def changes(record: Record, inputs: Mapping[str, str]) -> list[str]:
    return [name for name in {**inputs, **record.inputs} if inputs.get(name) != record.inputs.get(name)]


def lists_of(step: Step) -> tuple[str, ...]:
    """Return the word lists that a step reads, as places in the folder of lexicons."""
    if language := step.get("language") or step.get("names"):
        return word_lists(language).FILES
    return crossdoc_lexicon.FILES if step.kind == "crossdoc" else ()


def downloads_of(step: Step) -> list[PublicCorpus]:
    """Return the public corpora and word lists that a step reads."""
    lists = {f"lexicons/{name.partition('/')[0]}" for name in lists_of(step)}
    corpora = (corpus for name in step.corpora for corpus in fetched_corpora(name))
    return [*corpora, *(corpus for corpus in read_manifest().values() if corpus.folder in lists)]


def account_of(step: Step) -> dict[str, Any]:
    """Return what a card says of a step: its lines, and the commits and revision of what it read."""
    account: dict[str, Any] = dict(step.lines)
    for name in step.words("optional"):
        account[name] = f"cannot be fetched, and was {'used' if name in step.optional else 'left out'}"
    if commits := {
        one.source: one.commit for c in downloads_of(step) for one in c.repositories if one.commit
    }:
        account["commits"] = commits
    if encoder := step.get("encoder"):
        account["revision"] = Encoder.named(encoder).card().get("revision")
    return account


def history(step: Step, recipe: Recipe, store: Store) -> dict[str, Any]:
    """Return the accounts of the steps that led to a model."""
    earlier = {one.name: _finished(one.name, store).account for one in recipe.leading_to(step.words("base"))}
    return earlier | {step.name: account_of(step)}


def _finished(step: str, store: Store) -> Record:
    if not (record := store.record(step)):
        raise InputError(f'the step "{step}" must be built first.')
    return record


def _templates(step: Step, recipe: Recipe) -> dict[str, str]:
    if step.kind == "train":
        stages, language = stages_named(step.get("stages")), recipe.language(step)
        found = read_templates(stages, language, step.templates, encoder=bool(recipe.encoder(step)))
    else:
        found = read_templates(stages_named("crossdoc"), "en", None) if step.kind == "crossdoc" else {}
    # A comment changes nothing, unless it is a setting.
    return {
        f"{stage}.tpl": digest(str(templates), sorted(read_settings(templates.text).items()))
        for stage, templates in found.items()
    }


def _corpus_digest(name: str, folder: Path) -> str:
    """A public corpus counts whole, as a reader may open the files beside those that it is given."""
    files, corpus = corpus_files([name], folder=folder), public_corpus(name)
    places = [corpora_root() / corpus.folder] if corpus else [source.path for source, _ in files]
    chosen = [(source.path.name, format.name, getattr(format, "kept", "")) for source, format in files]
    return digest(chosen, list(map(_digest_of, places)))


@cache
def _digest_of(path: Path) -> str:
    return digest_of_files([path])
