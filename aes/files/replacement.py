"""Replace a file or a folder whole or not at all, and never at the cost of the user's own files."""

import glob
import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from aes.core.errors import AesError
from aes.files.sealing import Checksums, as_sealed, seal_folder
from aes.languages.wording import DEFAULT_LANGUAGE, Message, wording

StrPath = str | os.PathLike[str]

MANIFEST = ".aes-output"
"""Says that a folder is our output and of which kind, and lists what we wrote in it."""
DESKTOP_LITTER = {".ds_store", "thumbs.db", "desktop.ini"}

_KIND_BY_FILE = {
    "model.json": "grader",
    "miner.json": "miner",
    "annotation.conf": "brat",
    "tree.svg": "rules",
    "ablation.csv": "ablate",
    "predictions.csv": "evaluate",
    "edges.csv": "comparison",
    "labels.csv": "miner_evaluation",
    "index.html": "report",
}
"""Release 0.1 recorded no kind. The first of these files that such a folder holds tells it."""
_RETRY_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
"""In seconds. On Windows a virus scanner holds a new file for a moment, and a rename fails meanwhile."""

# Files' real paths by device and inode. Held for the whole process, so that no writer need be told of them.
_Protected = dict[tuple[int, int], str]
_inputs: _Protected = {}
_model_files: _Protected = {}


def protect(path: StrPath) -> None:
    """From now on this process refuses to replace the file. The readers call this for every input."""
    _remember(Path(path), _inputs)


def protect_model(folder: Path, names: Iterable[str]) -> None:
    """From now on this process replaces these files of a model only by a whole new model of its kind."""
    for name in (*names, MANIFEST):
        _remember(folder / name, _model_files)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a path to write to; the file takes the place of `path` if the block ends without an error."""
    target = Path(path).resolve()
    check_file(target)
    with _draft(target) as draft:
        draft.touch()
        yield draft
        check_file(target)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        _keep_permissions(target, draft)
        try:
            _rename(draft, target)
        except OSError as error:
            raise _in_use(target, error) from error


@contextmanager
def replacing_folder(path: StrPath, kind: str) -> Iterator[Path]:
    """Give an empty folder to fill; it takes the place of `path` if the block ends without an error.

    `kind` names what the folder is, such as "grader". The wording `output.kinds` says it to a user.
    """
    target = Path(path).resolve()
    check_folder(target, kind)
    with _draft(target) as draft:
        draft.mkdir()
        yield draft
        _Output.of(draft, kind).write(draft)
        check_folder(target, kind)
        _keep_permissions(target, draft)
        _swap(draft, target)


def check_file(path: StrPath) -> None:
    """Raise if the path is no file's, or is that of an input or of a model that was read."""
    file = Path(path)
    if file.exists() and not file.is_file():
        raise AesError(Message("output.not_a_file", path=file))
    _refuse_protected(file, _inputs)
    _refuse_protected(file, _model_files)


def check_folder(path: StrPath, kind: str) -> None:
    """Raise unless the folder is new, empty or an unedited output of this kind. Call it before long work."""
    folder = Path(path)
    if not folder.exists():
        return
    if not folder.is_dir():
        raise AesError(Message("output.not_a_folder", path=folder))
    if Path.cwd().is_relative_to(folder.resolve()):
        raise AesError(Message("output.current_folder", path=folder))
    earlier = _Output.read(folder)
    for entry in _entries(folder):
        _refuse_protected(entry, _inputs)
        if earlier.kind and earlier.kind != kind:
            held, wanted = _kind_name(earlier.kind), _kind_name(kind)
            raise AesError(Message("output.other_kind", path=folder, held=held, wanted=wanted))
        name = entry.relative_to(folder).as_posix()
        if not earlier.holds(entry, name):
            cause = "output.changed" if name in earlier.files else "output.not_ours"
            raise AesError(Message(cause, path=folder, name=name))


@dataclass(frozen=True)
class _Output:
    """What aes wrote in a folder."""

    kind: str | None
    files: Checksums
    folders: frozenset[str]

    @classmethod
    def of(cls, folder: Path, kind: str) -> "_Output":
        subfolders = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_dir())
        return cls(kind, seal_folder(folder, [MANIFEST]), frozenset(subfolders))

    @classmethod
    def read(cls, folder: Path) -> "_Output":
        """Of a folder without a readable manifest, aes wrote nothing."""
        try:
            record = json.loads((folder / MANIFEST).read_bytes())
            files = dict(record["files"])
            told_by_files = next((kind for name, kind in _KIND_BY_FILE.items() if name in files), "unknown")
            parents = {str(parent) for name in files for parent in PurePosixPath(name).parents}
            folders = frozenset(record.get("folders", parents))
            return cls(str(record.get("kind", told_by_files)), files, folders)
        except (OSError, ValueError, LookupError, TypeError):
            return cls(None, {}, frozenset())

    def write(self, folder: Path) -> None:
        record = {"format": 2, "kind": self.kind, "files": self.files, "folders": sorted(self.folders)}
        (folder / MANIFEST).write_bytes(json.dumps(record, indent=0).encode())

    def holds(self, entry: Path, name: str) -> bool:
        """Whether the file or folder is as aes wrote it. aes writes no links."""
        if entry.is_symlink():
            return False
        if entry.is_dir():
            return name in self.folders
        return name in self.files and as_sealed(entry, self.files[name]) is not None


def _entries(folder: Path) -> Iterator[Path]:
    """All that replacing the folder would lose. A subfolder is entered only if the caller goes past it."""
    waiting = [folder]
    while waiting:
        for entry in sorted(waiting.pop().iterdir()):
            is_litter = entry.name.lower() in DESKTOP_LITTER and entry.is_file()
            if is_litter or entry == folder / MANIFEST:
                continue
            yield entry
            if entry.is_dir():
                waiting.append(entry)


def _kind_name(kind: str) -> Message:
    known = kind in wording(DEFAULT_LANGUAGE, "output")["kinds"]
    return Message(f"output.kinds.{kind}") if known else Message("output.kind_called", kind=kind)


def _remember(file: Path, protected: _Protected) -> None:
    with suppress(OSError):  # A missing file is its reader's to report.
        protected[_identity(file)] = os.path.realpath(file)


def _refuse_protected(file: Path, protected: _Protected) -> None:
    with suppress(OSError):
        # The inode of a deleted file is used again, so the input must still be there.
        if (read := protected.get(_identity(file))) and file.samefile(read):
            raise AesError(Message("output.is_input", path=file))


def _identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino


def _keep_permissions(target: Path, draft: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)


def _swap(draft: Path, target: Path) -> None:
    """Put the draft in the target's place. Whatever fails, the earlier folder is not lost."""
    # Not inside the draft's private folder, which is deleted even if this run is killed between the renames.
    earlier = target.with_name(f"{target.name[:50]}.old-{secrets.token_hex(3)}")
    try:
        if target.exists():
            _rename(target, earlier)
        _rename(draft, target)
    except OSError as error:
        raise _in_use(target, error) from error
    finally:
        if earlier.exists() and not target.exists():
            _put_back(earlier, target)
        elif earlier.exists():
            with suppress(OSError):
                _rename(earlier, draft.with_name(f"{draft.name}.old"))


def _put_back(earlier: Path, target: Path) -> None:
    try:
        _rename(earlier, target)
    except OSError as error:
        raise AesError(Message("output.not_put_back", path=target, earlier=earlier)) from error


def _rename(source: Path, destination: Path) -> None:
    for pause in _RETRY_PAUSES:
        with suppress(OSError):
            source.replace(destination)
            return
        time.sleep(pause)
    source.replace(destination)


def _in_use(target: Path, error: OSError) -> AesError:
    return AesError(Message("output.in_use", path=target, cause=error.strerror or str(error)))


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """A path of the target's name in a private folder beside it. Drafts that killed runs left are removed."""
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{target.name[:50]}."
    for left in target.parent.glob(f"{glob.escape(prefix)}*.aes-draft"):
        # A run takes its lock before it writes, and holds it until it ends.
        with suppress(OSError):
            if (left / target.name).exists():
                FileLock(left / f"{target.name}.lock", timeout=0).acquire().lock.release()
                shutil.rmtree(left)
    with tempfile.TemporaryDirectory(
        ".aes-draft", prefix, target.parent, ignore_cleanup_errors=True
    ) as folder:
        draft = Path(folder, target.name)
        with FileLock(f"{draft}.lock"):
            yield draft
