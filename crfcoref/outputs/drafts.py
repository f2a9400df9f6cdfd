"""Work in progress on an output. It is hidden, takes the output's place whole, and is never left for good."""

from __future__ import annotations

import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from crfcoref.errors import InputError, OutputError

_LOCK = "lock"


def hidden_name(path: Path, ending: str) -> str:
    # 50 characters take at most 200 of the 255 bytes that a name may have.
    return f".{path.name[:50]}.{ending}"


def home_of(path: Path) -> Path:
    """Return the folder for work in progress on `path`: itself if it is one, else the one that it is in."""
    target = path.resolve()
    return target if target.is_dir() else target.parent


@contextmanager
def scratch(home: Path, output: Path) -> Iterator[Path]:
    """Yield a new hidden folder in `home`, having removed those that killed runs on this output left."""
    prefix = hidden_name(output, "crfcoref-")
    for lock in home.glob(f"{glob.escape(prefix)}*/{_LOCK}"):
        with suppress(OSError), lock.open("r+b") as file:
            _hold(file.fileno())
            shutil.rmtree(lock.parent, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=home))
    try:
        with (folder / _LOCK).open("wb") as file:
            with suppress(OSError):  # some network drives have no locks
                _hold(file.fileno())
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _hold(descriptor: int) -> None:
    """Lock a file until it is closed or its process dies. This fails if another has locked it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put `path` in an error that names no file, as for a full disk, or a hidden one of ours."""
    try:
        yield
    except OSError as error:
        if error.strerror and (not error.filename or ".crfcoref-" in str(error.filename)):
            error.filename = str(path)
        raise


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a hidden path. The file or folder that the block makes there is moved to `path` at its end."""
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist")
    with naming(path), scratch(home_of(path), target) as folder:
        draft = folder / "new"
        yield draft
        if not target.is_dir():
            _replace(draft, target)
            return
        for file in [file for file in draft.rglob("*") if file.is_file()]:
            place = target / file.relative_to(draft)
            place.parent.mkdir(parents=True, exist_ok=True)
            _replace(file, place)


@contextmanager
def spool() -> Iterator[IO[bytes]]:
    """Open a file with no name, which not even a kill can leave behind."""
    with naming(Path(tempfile.gettempdir())), tempfile.TemporaryFile() as file:
        yield file


def _replace(draft: Path, place: Path) -> None:
    if place.exists():
        shutil.copymode(place, draft)
    draft.replace(place)


@contextmanager
def swapped(folder: Path, own: set[Path]) -> Iterator[Path]:
    """Yield a hidden folder that replaces `folder` in one step. All there but the `own` files is kept."""
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    if (stranded := whole(target)) != target:
        stranded.rename(target)
    with naming(folder), scratch(target.parent, target) as work:
        old, new = work / "old", work / "new"
        new.mkdir()
        yield new
        try:
            if target.exists():
                _carry_over(target, new, {target / file for file in own})
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def whole(folder: Path) -> Path:
    """Return the folder or, after a kill between the two renames of `swapped`, where it was left."""
    if folder.exists():
        return folder
    return next(folder.parent.glob(f"{glob.escape(hidden_name(folder, ''))}*/old"), folder)


def _carry_over(old: Path, new: Path, own: set[Path]) -> None:
    for path in old.iterdir():
        twin = new / path.name
        if path.is_dir() and (twin.is_dir() or not path.is_symlink()):
            twin.mkdir(exist_ok=True)
            _carry_over(path, twin, own)
        elif twin.exists():
            if path not in own and path.read_bytes() != twin.read_bytes():
                raise OutputError(f"{path}: this file of yours would be replaced. Move it away.")
            shutil.copymode(path, twin)
        elif path not in own:
            try:
                os.link(path, twin, follow_symlinks=False)
            except (OSError, NotImplementedError):
                shutil.copy2(path, twin, follow_symlinks=False)
    shutil.copymode(old, new)
