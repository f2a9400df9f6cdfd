"""A model folder: its card, language tables, lexicon, and each stage's templates and weights.

A card may name a base model, and list the lexicon and weights that are read from there.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crfcoref.crf.crf import Crf
from crfcoref.crf.store import damaged, load_crf, save_crf, stage_files
from crfcoref.crf.tuning import threshold_of
from crfcoref.document import REWRITE_THRESHOLD
from crfcoref.encoder.encoder import Encoder
from crfcoref.errors import InputError, ModelError
from crfcoref.languages import language_of
from crfcoref.languages.language import Language, read_tables
from crfcoref.lexicon import Lexicon
from crfcoref.outputs.drafts import swapped, whole

FORMAT = 2
SHIPPED = Path(__file__).parent / "models"
_CARD, _LEXICON = "card.json", "lexicon.npz"


def find_model(name: str | Path) -> Path:
    """Return the folder of a shipped model, or else the folder of that name."""
    shipped = sorted(card.parent.name for card in SHIPPED.glob(f"*/{_CARD}"))
    folder = SHIPPED / name if name in shipped else whole(Path(name))
    if not (folder / _CARD).is_file():
        raise ModelError(
            f"{name}: no such model. Name a shipped one ({', '.join(shipped)}), or a folder with a {_CARD}."
        )
    return folder


def read_card(folder: Path) -> dict[str, Any]:
    path = folder / _CARD
    try:
        card = json.loads(path.read_text("utf-8-sig"))
        newer = card["format"] > FORMAT
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path, "it is not a model card") from error
    if newer:
        raise ModelError(
            f"{path}: the model has format {card['format']}, but this release reads up to {FORMAT}. "
            "Upgrade crfcoref."
        )
    return card


@dataclass(eq=False)
class Model:
    language: Language
    lexicon: Lexicon = field(default_factory=Lexicon)
    stages: dict[str, Crf] = field(default_factory=dict)
    about: dict[str, Any] = field(default_factory=dict)
    """The card's sources, licences and scores."""
    encoder: Encoder | None = None

    def __getitem__(self, stage: str) -> Crf:
        if stage not in self.stages:
            raise ModelError(
                f'The model has no "{stage}" stage. '
                f"Train it: crfcoref train {stage} CORPUS --base MODEL -o DIR"
            )
        return self.stages[stage]

    @classmethod
    def load(cls, name: str | Path, *, skip: Iterable[str] = ()) -> Model:
        """Read a model, but for the stages in `skip`."""
        folder = find_model(name)
        card = read_card(folder)
        try:
            del card["format"]
            tables = read_tables(folder / "language")
            if sorted(tables) != card.pop("tables"):
                raise damaged(folder / "language", "a table is missing")
            language = language_of(card.pop("language"), tables)
            lent = files_of_base(folder, card.pop("base", None))
            lexicon = Lexicon.load(lent.get(folder / _LEXICON, folder / _LEXICON))
            stages = {
                stage: load_crf(folder, stage, lent) for stage in card.pop("stages") if stage not in skip
            }
            encoder = Encoder.of_card(card.pop("encoder")) if "encoder" in card else None
        except (AttributeError, InputError, KeyError, TypeError, UnicodeDecodeError) as error:
            raise damaged(folder, f"cannot read {error}") from error
        return cls(language, lexicon, stages, card, encoder)

    def save(self, folder: Path, *, over: Path | None = None) -> None:
        """Write the model. One that is already there stays whole until the new one is complete.

        It leaves out what it shares with the model in `over`, which must then stay beside it.
        """
        with swapped(folder, own_files(folder)) as draft:
            self._write(draft, over)

    def _write(self, folder: Path, base: Path | None) -> None:
        (folder / "language").mkdir(parents=True)
        for name, text in self.language.tables.items():
            (folder / "language" / name).write_text(text, "utf-8")
        self.lexicon.save(folder / _LEXICON)
        for stage, crf in self.stages.items():
            save_crf(crf, folder, stage)
        card = {
            "format": FORMAT,
            "language": self.language.code,
            "tables": sorted(self.language.tables),
            "stages": sorted(self.stages),
            **({"base": _leave_to(base, folder)} if base else {}),
            **({"encoder": self.encoder.card()} if self.encoder else {}),
            **self.about,
        }
        if "edits" in self.stages:  # for the card's reader: the stage's templates are what tagging asks
            card["edit_threshold"] = threshold_of(self["edits"].templates.text, REWRITE_THRESHOLD)
        (folder / _CARD).write_text(json.dumps(card, indent=2, ensure_ascii=False) + "\n", "utf-8")


def _checksum(file: Path) -> int | None:
    return zlib.crc32(file.read_bytes()) if file.is_file() else None


def _leave_to(base: Path, folder: Path) -> dict[str, Any]:
    """Remove the arrays that the base has too, and return the card's account of them."""
    shared = {}
    for file in sorted(folder.rglob("*.npz")):
        name = file.relative_to(folder).as_posix()
        if (base / name).is_file() and (base / name).read_bytes() == file.read_bytes():
            shared[name] = _checksum(file)
            file.unlink()
    return {"name": base.name, "files": shared}


def files_of_base(folder: Path, base: dict[str, Any] | None) -> dict[Path, Path]:
    """Find the files that a model leaves to its base: the one beside it, or else the shipped one."""
    if not base:
        return {}
    name, found = base["name"], {}
    homes = [home for parent in (folder.resolve().parent, SHIPPED) if (home := whole(parent / name)).is_dir()]
    for file, checksum in base["files"].items():
        places = (home / file for home in (folder, *homes))
        if not (place := next((place for place in places if _checksum(place) == checksum), None)):
            fault = f"whose {file} has changed" if homes else "which is missing"
            raise ModelError(
                f'{folder}: this model builds on the model "{name}", {fault}. Put the "{name}" that it was '
                "built with beside it, or reinstall or rebuild both."
            )
        found[folder / file] = place
    return found


def own_files(folder: Path) -> set[Path]:
    """Return the files that a new model may replace in a folder: those of the model there, by its card.

    A folder that holds anything, but no model, is refused.
    """
    home = whole(folder)
    if not home.exists() or (home.is_dir() and not any(home.iterdir())):
        return set()
    try:
        card = read_card(home)
        return {
            Path(_CARD),
            Path(_LEXICON),
            *(Path("language", table) for table in card["tables"]),
            *(file for stage in card["stages"] for file in stage_files(Path(), stage)),
        }
    except (FileNotFoundError, NotADirectoryError, KeyError, ModelError, TypeError):
        raise ModelError(f"{folder}: this exists and is not a model. Name a new or empty folder.") from None
